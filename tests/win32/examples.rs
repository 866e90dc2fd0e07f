//! The examples, as separate programs.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use freewheel::Code;
use freewheel_rig::{self as rig, Desktop};

desktop_tests! {
    fn the_demo_exits_with_zero_when_it_is_closed() {
        let _desktop = Desktop::take();
        for arguments in [&[][..], &["--naive"]] {
            let mut demo = Command::new(rig::example("demo")).args(arguments).spawn().unwrap();
            rig::request_close(rig::find_window("freewheel"));
            assert!(demo.wait().unwrap().success());
        }
    }

    fn events_prints_each_event_as_a_line_of_json_at_once() {
        let desktop = Desktop::take();
        let mut events = Command::new(rig::example("events")).stdout(Stdio::piped()).spawn().unwrap();
        let hwnd = rig::find_window("freewheel events");
        rig::focus(hwnd);
        desktop.tap(Code::KeyA);
        let lines = BufReader::new(events.stdout.take().unwrap()).lines();
        let mut parsed = lines.map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap());
        assert!(parsed.any(|event| event["kind"] == "key" && event["code"] == "KeyA" && event["pressed"] == true));
        rig::request_close(hwnd);
        assert!(parsed.any(|event| event["kind"] == "close_requested"));
        parsed.for_each(drop);
        assert!(events.wait().unwrap().success());
    }
}

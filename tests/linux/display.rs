//! Having no display server, losing one, and a change of its scale.

use std::path::Path;
use std::process::Command;
use std::thread;

use freewheel::{App, Error, Pace};
use freewheel_rig::{example, wait_for, wait_until};

use crate::child::{Program, this_test_again};
use crate::on_wayland;
use crate::screen::Screen;
use crate::support::Stage;

fn without_display(command: &mut Command) -> &mut Command {
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET")
}

/// The X server that `client` is set to use, if any.
fn x_display(client: &Command) -> Option<String> {
    client.get_envs().find_map(|(name, value)| Some(value.filter(|_| name == "DISPLAY")?.to_str()?.into()))
}

/// Starts a server of the desktop's kind for `client` alone. Dropping it is the loss.
pub fn server_for(client: &mut Command) -> Program {
    without_display(client);
    if on_wayland() {
        let socket = Path::new(&std::env::var("XDG_RUNTIME_DIR").unwrap()).join("doomed");
        let mut weston = Command::new("weston");
        weston.args(["--backend=headless-backend.so", "--no-config", "--socket=doomed", "--scale=2"]);
        let weston = Program::start(without_display(&mut weston));
        wait_until("weston to listen", || socket.exists());
        client.env("WAYLAND_DISPLAY", socket);
        weston
    } else {
        let xvfb =
            Program::start(Command::new("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]));
        let number =
            wait_for("Xvfb to listen", || xvfb.printed().lines().find_map(|line| line.parse::<u32>().ok()));
        client.env("DISPLAY", format!(":{number}"));
        xvfb
    }
}

#[track_caller]
fn expect_no_display(cause: &str) {
    for _ in 0..2 {
        let error = freewheel::run(|_| Ok::<_, Error>(())).unwrap_err();
        let message = error.to_string();
        assert!(matches!(error, Error::NoDisplay(_)), "{message}");
        assert!(
            message.contains(cause) && message.contains("Headless") && !message.contains(".rs"),
            "{message}"
        );
    }
}

#[test]
fn with_no_display_every_app_is_told_why_and_what_to_use_instead() {
    match this_test_again() {
        Some(mut again) => drop(Program::start(without_display(&mut again)).passes()),
        None => expect_no_display("DISPLAY is set"),
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_display_that_cannot_be_opened_is_no_display() {
    let Some(mut again) = this_test_again() else { return expect_no_display("no display") };
    let server = server_for(&mut again);
    // The number of an X server may pass to another as soon as it ends, so name a screen that none has.
    match x_display(&again) {
        Some(display) => _ = again.env("DISPLAY", display + ".9"),
        None => drop(server),
    }
    Program::start(&mut again).passes();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn losing_the_display_ends_the_wait_of_every_app_with_an_error() {
    if let Some(mut again) = this_test_again() {
        let server = server_for(&mut again);
        let program = Program::start(&mut again);
        program.until_printed("both are open");
        drop(server);
        return drop(program.passes());
    }
    let apps = [Pace::OnDemand, Pace::Display].map(|pace| {
        let mut app = App::new().unwrap();
        let window = app.create_window(Stage::options("doomed")).unwrap();
        app.handle().set_pace(pace).unwrap();
        thread::spawn(move || {
            let error = std::iter::repeat_with(|| app.next_frame().err()).flatten().next().unwrap();
            [error, window.set_title("late").unwrap_err(), app.handle().monitors().unwrap_err()]
        })
    });
    println!("both are open");
    for error in apps.into_iter().flat_map(|app| app.join().unwrap()) {
        assert!(matches!(&error, Error::Disconnected(why) if why.contains("display server")), "{error}");
    }
    expect_no_display("was lost");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_program_that_draws_ends_with_its_own_error_when_the_display_goes() {
    let mut events = Command::new(example("events"));
    let server = server_for(&mut events);
    let program = Program::start(&mut events);
    program.until_printed("redraw_needed");
    drop(server);
    let (status, printed) = program.finish();
    assert!(status.code() == Some(1) && printed.contains("\nError: "), "{status}:\n{printed}");
}

/// Wayland tells a window its scale once it shows. X11 has one setting, which can change at any time.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_new_scale_comes_in_one_event_with_its_size() {
    let mut events = Command::new(example("events"));
    let _server = server_for(&mut events);
    let settings = x_display(&events).map(|display| Screen::of(&display));
    settings.iter().for_each(|screen| screen.set_dpi(96));
    let program = Program::start(&mut events);
    program.until_printed("redraw_needed");
    settings.iter().for_each(|screen| screen.set_dpi(192));
    program.until_printed(r#""scale":2.0"#);
    let printed = program.printed();
    let lines = printed.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let sizes: Vec<_> = lines.filter_map(|line| line["width"].as_u64().zip(line["scale"].as_f64())).collect();
    assert_eq!((sizes.last(), sizes.len() <= 2), (Some(&(1600, 2.0)), true), "{printed}");
}

//! Files as they come back from players: cut off, mangled, or saved again by an editor.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use freewheel::{Error, Headless};

use crate::{FIXTURE, play};

fn lines() -> Vec<&'static str> {
    FIXTURE.lines().collect()
}

/// The line that the error names, and its whole message.
#[track_caller]
fn rejection(file: impl Into<Vec<u8>>) -> (usize, String) {
    match play(file).1 {
        error @ Error::BadRecording { line, .. } => (line as usize, error.to_string()),
        other => panic!("the damage went unnoticed: {other}"),
    }
}

#[test]
fn a_file_cut_at_any_byte_plays_its_whole_frames_and_says_where_it_ends() {
    let (whole, _) = play(FIXTURE);
    let file = lines().join("\n").into_bytes();
    for cut in lines()[0].len()..file.len() {
        let text = String::from_utf8_lossy(&file[..cut]);
        let is_whole_frame = |line: &&str| line.starts_with("{\"Frame\"") && lines().contains(line);
        let expected = (text.lines().filter(is_whole_frame).count(), text.lines().count());
        let (played, end) = play(&file[..cut]);
        let Error::ReplayCutOff { frames, line } = end else { panic!("cut at {cut}: {end}") };
        assert_eq!((frames as usize, line as usize), expected, "cut at {cut}");
        // The last frame may have lost its drawable, whose generation is then counted afresh.
        assert_eq!(played.len(), expected.0);
        assert!(played.iter().rev().skip(1).rev().eq(&whole[..played.len().saturating_sub(1)]));
    }
}

#[test]
fn a_tail_of_zeros_after_a_power_cut_counts_as_a_cut() {
    let file = lines()[..10].join("\n") + "\n{\"Eve" + &"\0".repeat(200_000);
    assert!(matches!(play(file).1, Error::ReplayCutOff { frames: 1, line: 11 }));
}

#[test]
fn a_mangled_line_is_named_by_its_number_wherever_it_is() {
    for index in 0..lines().len() {
        let mut file = lines();
        file[index] = &file[index][..9];
        let (line, message) = rejection(file.join("\n") + "\n");
        assert_eq!(line, index + 1);
        assert!(message.starts_with(&format!("line {line} of the recording")), "{message}");
    }
}

#[test]
fn damage_that_is_still_json_is_noticed_too() {
    for (good, bad, line, cause) in [
        ("\"window\":1", "\"windov\":1", 2, "windov"),
        ("\"scale\":1", "\"scale\":-1", 2, "scale must be positive"),
        ("KeyW", "KeyÜ", 11, "KeyÜ"),
        ("\"index\":1", "\"index\":7", 26, "frame 1 is due"),
        ("[1,{\"size\":{\"width\":1200", "[1,{\"size\":{\"width\":0", 8, "area"),
        ("LastPart", "Part", 14, "last part"),
        ("{\"Part\":\"{", "{\"Part\":\"", 13, "make no event"),
        ("\"frames\":3", "\"frames\":4", 50, "missing"),
    ] {
        let (found, message) = rejection(FIXTURE.replacen(good, bad, 1));
        assert!(found == line && message.contains(cause) && message.len() < 200, "{bad}: {message}");
    }
}

#[test]
fn a_lost_event_is_noticed_at_its_frame() {
    let mut file = lines();
    file.remove(2);
    let (line, message) = rejection(file.join("\n"));
    assert!(line == 6 && message.contains("had 5 events"), "{message}");
}

#[test]
fn two_recordings_in_one_file_are_not_taken_for_one() {
    assert_eq!(rejection(FIXTURE.repeat(2)).0, lines().len() + 1);
}

#[test]
fn a_newer_format_asks_for_a_newer_freewheel() {
    let (line, message) = rejection(format!("\n{}", FIXTURE.replacen(":1}", ":2,\"more\":[]}", 1)));
    assert!(line == 2 && message.contains("format 2") && message.contains("newer"), "{message}");
}

#[test]
fn a_file_that_is_no_recording_says_so() {
    let utf16: Vec<u8> = format!("\u{feff}{FIXTURE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, cause) in [(Vec::new(), "empty"), (b"{\"a\":1}\n".into(), "not the header"), (utf16, "UTF-8")]
    {
        let (line, message) = rejection(file);
        assert!(line == 1 && message.contains(cause), "{message}");
    }
    assert!(Headless::replay("no such run.jsonl").unwrap_err().to_string().contains("no such run.jsonl"));
}

#[test]
fn what_an_editor_adds_changes_nothing() {
    let clean = lines().join("\n");
    let saved = [
        clean.replace('\n', "\r\n") + "\r\n",
        format!("\u{feff}{clean}"),
        format!("\u{feff}\r\n{}\n\n  ", clean.replace('\n', "  \n\n\t\r\n")),
    ];
    for file in saved {
        let (frames, end) = play(file);
        assert_eq!(frames, play(FIXTURE).0);
        assert!(matches!(end, Error::ReplayEnded { frames: 3 }), "{end}");
    }
}

#[test]
fn a_line_may_have_65536_bytes_and_no_more() {
    let padded = |length: usize| {
        let file = lines().into_iter().map(|line| format!("{line}{}\r\n", " ".repeat(length - line.len())));
        format!("\u{feff}{}", file.collect::<String>())
    };
    assert!(matches!(play(padded(65_536)).1, Error::ReplayEnded { frames: 3 }));
    let (line, message) = rejection(padded(65_536).replacen("\"Moved\"", " \"Moved\"", 1));
    assert!(line == 3 && message.contains("65536 bytes"), "{message}");
}

#[test]
fn an_endless_line_is_refused_after_reading_little_of_it() {
    struct Endless(Arc<AtomicUsize>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.fetch_add(buffer.len(), Ordering::Relaxed);
            io::repeat(b'[').read(buffer)
        }
    }
    let read = Arc::default();
    let file = Cursor::new(format!("{}\n", lines()[0])).chain(Endless(Arc::clone(&read)));
    let (mut app, _) = Headless::replay_from(file).unwrap();
    assert!(matches!(app.next_frame(), Err(Error::BadRecording { line: 2, .. })));
    assert!(read.load(Ordering::Relaxed) < 100_000);
}

//! Layouts, dead keys and locks.

use std::process::Command;
use std::time::Duration;

use freewheel::{Code, Key, Modifiers, NamedKey};

use crate::child::{Program, this_test_again};
use crate::screen::display;
use crate::support::Stage;

/// A layout of the private X server, which weston follows. Dropping it brings back the American one.
struct Layout(Stage);

impl Layout {
    /// Returns once the key in the place of the American Y gives `y`, and that of Q gives `q`.
    fn switch(&mut self, name: &str, [y, q]: [char; 2]) {
        assert!(Command::new("setxkbmap").args(["-display", &display(), name]).status().unwrap().success());
        for _ in 0..100 {
            self.0.log.0.clear();
            if self.presses(&[Code::KeyY, Code::KeyQ]) == [y, q].map(Key::Character) {
                return self.0.log.0.clear();
            }
            self.0.stall(Duration::from_millis(50));
        }
        panic!("the layout {name} never took effect");
    }

    fn of(name: &str, letters: [char; 2]) -> Self {
        let mut layout = Self(Stage::native());
        layout.switch(name, letters);
        layout
    }

    fn french() -> Self {
        Self::of("fr", ['y', 'a'])
    }

    /// Taps keys, and returns the meaning of each press in the log.
    fn presses(&mut self, codes: &[Code]) -> Vec<Key> {
        codes.iter().for_each(|code| self.0.tap(*code));
        self.0.catch_up();
        self.0.log.keys().iter().filter(|key| key.pressed && !key.repeat).map(|key| key.key).collect()
    }

    fn text_input(&mut self, on: bool) {
        self.0.window.set_text_input(on).unwrap();
        self.0.flush_wishes();
        self.0.catch_up();
        self.0.log.0.clear();
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        if std::thread::panicking() {
            _ = Command::new("setxkbmap").args(["-display", &display(), "us"]).status();
        } else {
            self.switch("us", ['y', 'q']);
        }
    }
}

const CIRCUMFLEX: Code = Code::BracketLeft;

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn german_alt_graph_and_q_is_an_at_sign_with_no_control() {
    let mut german = Layout::of("de", ['z', 'q']);
    for (on, text) in [(false, ""), (true, "@")] {
        german.text_input(on);
        german.0.key(Code::AltRight, true);
        german.0.tap(Code::KeyQ);
        german.0.key(Code::AltRight, false);
        assert_eq!(german.presses(&[]), [Key::Named(NamedKey::AltGraph), Key::Character('@')]);
        let q = german.0.log.keys().into_iter().find(|key| key.code == Code::KeyQ).unwrap();
        assert_eq!((q.modifiers, &*german.0.log.text()), (Modifiers::ALT_GRAPH, text));
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_french_circumflex_and_e_are_two_keys_and_one_letter() {
    let mut french = Layout::french();
    for (on, text) in [(false, ""), (true, "êe")] {
        french.text_input(on);
        let keys = french.presses(&[CIRCUMFLEX, Code::KeyE, Code::KeyE]);
        assert_eq!(keys, [Key::Named(NamedKey::Dead), Key::Character('e'), Key::Character('e')]);
        assert_eq!(french.0.log.text(), text);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_dead_key_counts_after_the_frame_that_opens_the_chat_but_not_before() {
    let mut french = Layout::french();
    french.presses(&[CIRCUMFLEX]);
    french.text_input(true);
    french.presses(&[Code::KeyE]);
    assert_eq!(french.0.log.text(), "e");

    french.text_input(false);
    french.0.tap(CIRCUMFLEX);
    french.0.stall(Duration::from_millis(200));
    french.0.window.set_text_input(true).unwrap();
    french.0.flush_wishes();
    french.presses(&[Code::KeyE]);
    assert_eq!(french.0.log.text(), "ê");
}

/// Xlib falls back on its own input method, which commits text as any other does. Wayland ignores this.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn text_arrives_once_when_an_input_method_is_named() {
    if let Some(mut again) = this_test_again() {
        return drop(Program::start(again.env("XMODIFIERS", "@im=absent").env("LC_ALL", "C.UTF-8")).passes());
    }
    let mut french = Layout::french();
    french.text_input(true);
    french.presses(&[CIRCUMFLEX, Code::KeyE, Code::KeyT]);
    assert_eq!(french.0.log.text(), "êt");
    assert!(french.0.frame_with(|frame| frame.input().all_held().is_empty()));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_shortcut_types_nothing_and_its_modifier_ends_with_its_key() {
    let mut stage = Stage::native();
    stage.window.set_text_input(true).unwrap();
    stage.key(Code::ControlLeft, true);
    [Code::KeyC, Code::Digit1].into_iter().for_each(|code| stage.tap(code));
    stage.key(Code::ControlLeft, false);
    stage.catch_up();
    let control: Vec<_> =
        stage.log.keys().iter().filter(|key| !key.repeat).map(|key| key.modifiers.ctrl()).collect();
    assert_eq!((control, stage.log.text()), (vec![true, true, true, true, true, false], String::new()));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn caps_lock_and_a_shift_from_before_the_focus_are_modifiers() {
    let mut stage = Stage::native();
    let expect = |stage: &mut Stage, expected| {
        stage.until_frame(&format!("{expected:?} hold"), |frame| {
            (frame.input().modifiers() == expected).then_some(())
        });
    };
    for expected in [Modifiers::CAPS_LOCK, Modifiers::empty()] {
        stage.tap(Code::CapsLock);
        expect(&mut stage, expected);
    }
    stage.key(Code::ShiftLeft, true);
    expect(&mut stage, Modifiers::SHIFT);
    let _other = stage.open("other");
    stage.catch_up();
    expect(&mut stage, Modifiers::SHIFT);
    stage.key(Code::ShiftLeft, false);
    expect(&mut stage, Modifiers::empty());
}

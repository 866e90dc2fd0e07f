//! The `game` example: its rules in virtual time, and the whole program on a desktop.

mod desktop;
#[path = "../../examples/game/rules/mod.rs"]
mod rules;
mod stories;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::time::Duration;

use freewheel::*;

use rules::stage::{Stage, Vec2};
use rules::{Game, Screen};
use support::Recording;

/// Far longer than any round in these tests.
const MAX_FRAMES: u32 = 60 * 120;

/// The game on a headless desktop.
struct Session {
    app: App,
    desktop: Headless,
    window: Window,
    game: Game,
}

impl Session {
    fn on((app, desktop): (App, Headless)) -> Self {
        desktop.set_patience(Duration::ZERO);
        let window = app.create_window(WindowOptions::new("game")).unwrap();
        Self { app, desktop, window, game: Game::new().unwrap() }
    }

    fn start() -> Self {
        let mut session = Self::on(Headless::start().unwrap());
        session.run(1);
        session
    }

    fn frame(&mut self) -> Result<()> {
        self.game.update(self.app.next_frame()?, &self.window)
    }

    #[track_caller]
    fn run(&mut self, frames: u32) {
        (0..frames).try_for_each(|_| self.frame()).unwrap();
    }

    #[track_caller]
    fn tap(&mut self, control: impl Into<Control> + Copy) {
        self.desktop.press(&self.window, control);
        self.desktop.release(&self.window, control);
        self.run(1);
    }

    #[track_caller]
    fn inject(&mut self, event: EventKind) {
        self.inject_after(Duration::ZERO, event);
    }

    #[track_caller]
    fn inject_after(&mut self, wait: Duration, event: EventKind) {
        self.desktop.inject_at(self.app.handle().now() + wait, &self.window, event);
        self.run(1);
    }

    fn native(&self) -> HeadlessWindow {
        self.desktop.windows().remove(0)
    }

    fn is_idle(&mut self) -> bool {
        matches!(self.frame(), Err(Error::EndlessWait))
    }

    /// Follows the comets with the mouse.
    fn defend(&mut self, frames: u32) {
        for _ in 0..frames {
            let Vec2(x, y) = Stage::fit(self.window.size()).centre
                + Vec2::polar(self.game.world.threat().unwrap_or(0.0), 150.0);
            self.inject(EventKind::PointerMoved((x, y).into()));
        }
    }

    fn lose(&mut self) {
        let lost = (0..MAX_FRAMES).any(|_| {
            self.run(1);
            self.game.screen == Screen::GameOver
        });
        assert!(lost, "the round does not end");
    }

    /// Plays a round from the title to the question of the player's name.
    fn earn_a_high_score(&mut self) {
        self.tap(Button::Left);
        self.defend(300);
        self.lose();
        self.tap(Code::Enter);
        assert_eq!(self.game.screen, Screen::Naming);
    }
}

/// The game as a recording leaves it.
fn replay(file: &Path) -> Game {
    let mut session = Session::on(Headless::replay(file).unwrap());
    let end = std::iter::repeat_with(|| session.frame()).find_map(Result::err);
    assert!(matches!(end, Some(Error::ReplayEnded { .. })), "{end:?}");
    session.game
}

#[test]
fn a_recorded_session_replays_to_the_same_state_score_and_name() {
    let file = Recording::new("session");
    let mut session = Session::on(Headless::start().unwrap());
    session.app.record(file.path()).unwrap();
    let pad = session.desktop.plug_gamepad("pad");
    session.run(37);
    session.tap(GamepadButton::South);
    session.defend(400);
    session.tap(Code::F11);
    session.desktop.advance(Duration::from_millis(173));
    session.defend(400);
    session.inject(EventKind::Focused(false));
    session.inject_after(Duration::from_secs(60), EventKind::Focused(true));
    session.tap(Code::Space);
    session.tap(Button::Left);
    pad.tilt(Side::Left, -0.6, 0.7);
    session.lose();
    session.tap(Code::Enter);
    session.tap(Code::KeyZ);
    session.inject(EventKind::Text("oë".into()));
    session.tap(Code::Enter);
    session.app.finish_recording().unwrap();

    let (played, replayed) = (session.game, replay(file.path()));
    assert!(played.world.score >= 100, "{}", played.world.score);
    assert_eq!(replayed.scores.rows(), [("zoë".to_owned(), played.world.score)]);
    assert_eq!(replayed, played);
}

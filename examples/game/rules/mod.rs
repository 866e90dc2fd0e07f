//! The game without its picture. It learns of the world through frames alone, so a replay repeats it exactly.

mod controls;
pub mod effects;
pub mod name;
pub mod scores;
pub mod stage;
pub mod world;

use std::time::Duration;

use freewheel::{Capability, CursorIcon, FixedStep, Frame, Fullscreen, Grab, Pace, Result, Rumble, Window};

use controls::{Controls, Orders};
use name::Name;
use scores::Scores;
use world::{Steering, World};

const STEPS_PER_SECOND: f64 = 100.0;
const THUD: Rumble = Rumble::new(0.8, 0.3);
const THUD_LENGTH: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Title,
    Playing,
    Paused,
    GameOver,
    Naming,
    Scores,
}

#[derive(Debug, PartialEq)]
pub struct Game {
    pub screen: Screen,
    pub world: World,
    pub clock: FixedStep,
    pub name: Name,
    pub scores: Scores,
    pub has_quit: bool,
    controls: Controls,
}

impl Game {
    pub fn new() -> Result<Self> {
        Ok(Self {
            screen: Screen::Title,
            world: World::new(0),
            clock: FixedStep::new(STEPS_PER_SECOND)?,
            name: Name::default(),
            scores: Scores::default(),
            has_quit: false,
            controls: Controls::default(),
        })
    }

    pub fn update(&mut self, frame: Frame<'_>, window: &Window) -> Result<()> {
        let orders = self.controls.read(frame);
        self.has_quit = frame.close_requested(window) || (self.screen == Screen::Title && orders.back);
        if orders.toggle_fullscreen {
            window.set_fullscreen((!window.is_fullscreen()).then_some(Fullscreen::Borderless(None)))?;
        }
        self.obey(orders, frame);
        if self.moves(frame) {
            self.simulate(orders.steering, frame)?;
        }
        self.make_wishes(frame, window)
    }

    /// Presses belong to the frame, since a fixed step may not run in each one.
    fn obey(&mut self, orders: Orders, frame: Frame<'_>) {
        use Screen::*;
        match self.screen {
            Title if orders.confirm => {
                // The moment of the press is as good as random, and is in the recording.
                self.world = World::new(frame.time().start.since_start().as_nanos() as u64);
                self.screen = Playing;
            }
            Playing if self.world.has_ended() => self.screen = GameOver,
            Playing if orders.back || orders.pause || orders.interrupted => self.screen = Paused,
            Playing if orders.confirm => self.world.fire_nova(),
            Paused if orders.confirm || orders.pause => self.screen = Playing,
            Paused if orders.back => self.screen = GameOver,
            GameOver if orders.confirm && self.scores.admits(self.world.score) => self.screen = Naming,
            GameOver if orders.confirm || orders.back => self.screen = Scores,
            Naming => {
                if let Some(name) = self.name.edit(frame) {
                    self.scores.add(name, self.world.score);
                    self.screen = Scores;
                }
            }
            Scores if orders.confirm || orders.back => (self.screen, self.world) = (Title, World::new(0)),
            _ => {}
        }
    }

    /// The title plays by itself, but not for a player who is busy in another window.
    fn moves(&self, frame: Frame<'_>) -> bool {
        self.screen == Screen::Playing || (self.screen == Screen::Title && frame.input().focus().is_some())
    }

    fn simulate(&mut self, steering: Steering, frame: Frame<'_>) -> Result<()> {
        let lives = self.world.lives;
        self.world.steer(steering);
        for step in self.clock.advance(frame.delta()) {
            if self.screen == Screen::Title {
                self.world.show_off();
            }
            self.world.step(step.as_secs_f32());
        }
        if self.screen == Screen::Playing && self.world.lives < lives {
            for pad in frame.input().gamepads() {
                frame.handle().rumble(pad.id(), THUD, THUD_LENGTH)?;
            }
        }
        Ok(())
    }

    /// Says how things should be, in every frame. A wish that changes nothing costs nothing.
    fn make_wishes(&self, frame: Frame<'_>, window: &Window) -> Result<()> {
        let (handle, playing) = (frame.handle(), self.screen == Screen::Playing);
        handle.set_pace(if self.moves(frame) { Pace::Display } else { Pace::OnDemand })?;
        window.set_cursor(if playing { CursorIcon::Crosshair } else { CursorIcon::Default })?;
        if handle.supports(Capability::ConfineCursor) {
            window.set_grab(if playing { Grab::Confined } else { Grab::Free })?;
        }
        if handle.supports(Capability::KeepAwake) {
            window.set_keep_awake(playing)?;
        }
        if self.screen == Screen::Naming {
            let (corner, size) = self.controls.stage.area(self.name.cell(self.name.caret()), name::CELL);
            window.set_caret_area(corner, size)?;
        }
        window.set_text_input(self.screen == Screen::Naming)
    }
}

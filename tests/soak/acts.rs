//! What the user does in a step, and what must come of it.

use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use freewheel::{Code, EventKind, Grab, Key, Pace, RawMotionMode, Vector};
use freewheel_rig::{Desktop, wait_until};

use crate::game::Game;
use crate::hand::{BUTTONS, Hand, LETTERS};
use crate::ledger::Ledger;
use crate::platform::{self, Gesture, Held};
use crate::reset::{SIZE, catch_up};
use crate::script::pick;
use crate::support::allocator::allocations;
use crate::support::{Log, wakes};
use crate::troubles::pause;

/// Longer than each of the library's timers, so a thread that sleeps through it has none running.
const QUIET: Duration = Duration::from_millis(600);

/// The user, before a window that has been [reset](crate::reset).
pub struct User<'a> {
    pub desktop: &'a Desktop,
    /// Where on the screen the window's content begins.
    pub origin: (i32, i32),
    pub rng: Rng,
}

impl<'a> User<'a> {
    pub fn flood(&mut self) -> Ledger {
        let mut hand = Hand::on(self.desktop);
        hand.flood(&mut self.rng);
        hand.finish()
    }

    pub fn type_letters(&mut self, game: &Game) -> Ledger {
        game.window.set_text_input(true).unwrap();
        game.flush_wishes();
        let mut hand = Hand::on(self.desktop);
        for _ in 0..self.rng.u32(20..100) {
            hand.tap(pick(&mut self.rng, &LETTERS));
            pause(&mut self.rng, 4);
        }
        hand.finish()
    }

    pub fn lock_cursor(&mut self, game: &Game) {
        let raw_motion = pick(&mut self.rng, &[RawMotionMode::WhenLocked, RawMotionMode::EverySample]);
        game.window.set_raw_motion(raw_motion).and(game.window.set_grab(Grab::Locked)).unwrap();
        game.flush_wishes();
        wait_until("promise 4: raw motion flows", || {
            self.desktop.pointer_by(1, 0);
            catch_up(self.desktop, game).raw_motion() != Vector::default()
        });
    }

    pub fn aim(&mut self) -> Ledger {
        let mut hand = Hand::on(self.desktop);
        // To and fro, because X11's hidden cursor stops at the window's edge.
        for direction in [1, -1].repeat(self.rng.usize(3..20)) {
            (0..self.rng.u8(15..20)).for_each(|_| hand.aim(2 * direction, direction));
            hand.flip(pick(&mut self.rng, &BUTTONS));
            pause(&mut self.rng, 5);
        }
        hand.finish()
    }

    /// Begins a gesture, and proves that it has taken hold.
    pub fn grip(&self, gesture: Gesture, game: &Game) -> Held<'a> {
        platform::begin(gesture, self.desktop, &game.window, self.origin)
    }

    pub fn drag(&mut self, held: &mut Held<'_>) {
        for _ in 0..self.rng.u8(1..20) {
            held.step();
            pause(&mut self.rng, 15);
        }
    }

    /// Resizes the window of an app that takes no frames.
    pub fn resize_unaided(&mut self, game: &Game) {
        let mut held = self.grip(Gesture::Resize, game);
        wait_until("promise 2: the window of a hung app follows the user", || {
            held.step();
            game.window.size() != SIZE
        });
        game.flush_wishes();
        held.end();
    }

    pub fn play_steadily(&mut self, game: &Game) {
        let count = || {
            // winit allocates for the events that it decodes.
            let on_event_thread = cfg!(windows).then(|| game.handle().on_event_thread(allocations).unwrap());
            (game.seen().allocations, on_event_thread)
        };
        let play = || {
            for step in [3, -3].repeat(4) {
                self.desktop.pointer_by(step, 0);
                self.desktop.tap(Code::KeyW);
                catch_up(self.desktop, game);
            }
            count()
        };
        let warm = play();
        assert_eq!(play(), warm, "promise 7: a steady frame allocated, on the app's or the event thread");
    }

    pub fn idle(&self, game: &Game) {
        let pace = game.handle().pace();
        game.handle().set_pace(Pace::OnDemand).unwrap();
        // Wine polls a pointer that is over a window, to learn when it leaves.
        self.desktop.pointer_to(1500, 900);
        wait_until("promise 3: an idle app wakes no thread", || {
            let before = (wakes::so_far(), game.seen().frames);
            sleep(QUIET);
            before == (wakes::so_far(), game.seen().frames)
        });
        catch_up(self.desktop, game);
        game.handle().set_pace(pace).unwrap();
    }
}

/// Each letter that went down or repeated was typed once, in order.
pub fn check_text(log: &Log) {
    let letter = |kind: &EventKind| match kind {
        EventKind::Key(key) if key.pressed => Some(key.key),
        _ => None,
    };
    let keys: Vec<_> = log.kinds().filter_map(letter).collect();
    let typed: Vec<_> = log.text().chars().map(Key::Character).collect();
    assert_eq!(typed, keys, "promise 4: the text is not what the keys typed");
}

//! What happens, in which order. The seed alone decides this; only the timing differs between runs.

use fastrand::Rng;

use crate::exit;
use crate::platform::Gesture;

/// What the user does in a step, or what becomes of the app.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    /// Keys, buttons, wheels and motion, as fast as the desktop takes them.
    Flood,
    /// Letters, with text input on.
    Type,
    /// Motion and clicks, with the cursor locked.
    Aim,
    Gesture(Gesture),
    /// A resize and a flood, while the app hangs.
    Hang,
    /// Ordinary play, in which nothing may allocate.
    Steady,
    /// Nothing at all, in which no thread may wake.
    Idle,
    End(Ending, Option<Gesture>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Return,
    Panic,
    /// The window is used after its app has gone.
    WindowStays,
    /// The window is closed under the running app.
    WindowFirst,
}

/// What the program does meanwhile, each on a thread of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    /// Setters that leave the window where it is, from several threads.
    Setters,
    /// Text input, raw motion and the grab go on and off.
    Toggles,
    Paces,
    /// The app stops taking frames for a while.
    Stall,
    /// A closure keeps the event thread for a while.
    Block,
    /// Closures and hooks panic.
    Panics,
    /// Windows and apps come and go unseen.
    HiddenWindows,
    /// Windows and apps come and go, and take the focus.
    Windows,
    /// Setters that move, size, hide and reframe the window, from several threads.
    Upheaval,
    /// Another process opens windows, and exits without closing them.
    Exit(exit::Way),
}

impl Trouble {
    /// Whether it can take the window from under the user's hands, so that input rightly goes elsewhere.
    pub fn diverts_input(self) -> bool {
        matches!(self, Self::Windows | Self::Upheaval | Self::Exit(_))
    }

    fn goes_with(self, act: Act) -> bool {
        match act {
            Act::Steady | Act::Idle => false,
            Act::Aim | Act::Type => self != Self::Toggles && !self.diverts_input(),
            Act::Hang => !matches!(self, Self::Stall | Self::Block) && !self.diverts_input(),
            Act::Flood | Act::Gesture(_) | Act::End(..) => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub act: Act,
    pub troubles: Vec<Trouble>,
    /// Decides the details: which keys, which setters, how long.
    pub seed: u64,
}

impl Step {
    pub fn diverts_input(&self) -> bool {
        self.troubles.iter().any(|trouble| trouble.diverts_input())
    }
}

/// How many steps make a round. Each round has every kind of act, so even a short run meets them all.
pub const ROUND: usize = 12;

pub fn steps(seed: u64) -> impl Iterator<Item = Step> {
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(move || round(&mut rng)).flatten()
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn round(rng: &mut Rng) -> [Step; ROUND] {
    use Act::*;
    let [first, second, last] = [(); 3].map(|()| pick(rng, &crate::platform::Gesture::ALL));
    let endings = [Ending::Return, Ending::Panic, Ending::WindowStays, Ending::WindowFirst];
    let ends = [None, Some(last)].map(|gesture| End(pick(rng, &endings), gesture));
    let mut acts = [
        Flood,
        Flood,
        Flood,
        Type,
        Aim,
        Gesture(first),
        Gesture(second),
        Hang,
        Steady,
        Idle,
        ends[0],
        ends[1],
    ];
    rng.shuffle(&mut acts);
    acts.map(|act| Step { act, troubles: troubles(rng, act), seed: rng.u64(..) })
}

fn troubles(rng: &mut Rng, act: Act) -> Vec<Trouble> {
    use Trouble::*;
    // Never both, since each ends only when the other's thread has shown life.
    let halt = pick(rng, &[Stall, Block]);
    let mut troubles = vec![Setters, Toggles, Paces, halt, Panics, HiddenWindows];
    // Most steps leave the window be, so that their input can be checked exactly.
    if rng.u8(..5) < 2 {
        troubles.extend([Windows, Upheaval, Exit(pick(rng, &exit::Way::ALL))]);
    }
    troubles.retain(|trouble| rng.bool() && trouble.goes_with(act));
    troubles
}

#[test]
fn a_seed_gives_the_same_steps_every_time_and_another_seed_gives_others() {
    let first_hundred = |seed| steps(seed).take(100).collect::<Vec<_>>();
    assert_eq!(first_hundred(7), first_hundred(7));
    assert_ne!(first_hundred(7), first_hundred(8));
}

#[test]
fn the_first_round_of_the_default_seed_has_every_kind_of_trouble() {
    let troubles = steps(crate::DEFAULT_SEED).take(ROUND).flat_map(|step| step.troubles);
    let kinds: std::collections::HashSet<_> =
        troubles.map(|trouble| std::mem::discriminant(&trouble)).collect();
    assert_eq!(kinds.len(), 10);
}

use crate::{Fault, FaultKind, fault};

/// A quota that keeps one scene from flooding the game. `Game::limit` changes it.
///
/// What goes past it is dropped, with one [`Fault`] that names the scene.
///
/// ```
#[doc = in_a_test!()]
/// let game = Game::new("band").limit(Limit::Sounds, 2).collect_faults();
/// let mut game = game.headless(Level).await?;
/// game.with(|_: &mut Level, cx| [220.0, 330.0, 440.0].map(|hz| cx.audio.beep(hz, 0.1))).await?;
/// assert_eq!(game.take_faults()[0].kind, FaultKind::Limit);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Limit {
    /// Letters and broadcasts that one scene sends in one frame. It also limits how many of one
    /// scene's letters may wait for a scene that is busy. The default is 10,000.
    Mail,
    /// All else that one scene asks of the game in one frame, sounds aside: changes of the stack,
    /// shared updates, keyed data, log lines. Also how many of them may wait. The default is 1,000.
    Requests,
    /// Sounds that one scene starts, stops or changes in one frame. The default is 1,000.
    Sounds,
    /// Saves and loads that scenes of one name have asked for, and that have not ended. The default
    /// is 16.
    Saves,
    /// Tasks that one scene has running. The default is 10,000.
    Tasks,
    /// Timers, tweens and scripts that one scene has running. The default is 200,000.
    Timers,
    /// Events that one callback emits. It also limits the total of the events, spawns and deaths
    /// that their handlers cause. The default is 1,000,000.
    Events,
    /// The length of a chain of handlers in which each sets off the next. The default is 1,000.
    EventChain,
    /// The length of a chain of hooks, in one frame, in which each asks for another change of the
    /// stack. The default is 100.
    StackChain,
    /// Scenes that run at once. The default is 16,384.
    Scenes,
}

/// A game's value for each [`Limit`].
#[derive(Clone, Copy, Debug)]
pub struct Limits([usize; Limit::Scenes as usize + 1]);

impl Default for Limits {
    fn default() -> Self {
        Self([10_000, 1_000, 1_000, 16, 10_000, 200_000, 1_000_000, 1_000, 100, 16_384])
    }
}

impl Limits {
    /// The most that this limit allows.
    #[inline]
    pub fn of(&self, limit: Limit) -> usize {
        self.0[limit as usize]
    }

    /// Sets the most that this limit allows.
    pub fn set(&mut self, limit: Limit, most: usize) {
        self.0[limit as usize] = most;
    }

    /// The fault of a scene that has gone past this limit.
    #[cold]
    pub fn fault(&self, limit: Limit) -> Fault {
        let (excess, remedy) = match limit {
            Limit::Mail => ("letters were on their way", "Send fewer and larger ones"),
            Limit::Requests => ("requests were on their way", "Spread them over frames"),
            Limit::Sounds => ("sounds were started or changed in one frame", "Play fewer"),
            Limit::Saves => ("saves and loads were under way", "Wait for each one's event"),
            Limit::Tasks => ("tasks were running", "Wait for some to end"),
            Limit::Timers => ("timers were running", "Cancel those that are done with"),
            Limit::Events => (
                "events came of one callback",
                "Look for a listener that emits or spawns what it listens for",
            ),
            Limit::EventChain => (
                "handlers in a row set each other off",
                "Look for a listener that emits or spawns what it listens for",
            ),
            Limit::StackChain => (
                "hooks in a row each asked for another change of the stack",
                "Look for an `enter`, `exit`, `pause` or `resume` that always asks for one",
            ),
            Limit::Scenes => ("scenes would be running", "Stop those that are done with"),
        };
        let message = format!(
            "more than {} {excess}, and the rest were dropped. {remedy}, or raise `Limit::{limit:?}` \
             with `Game::limit`.",
            self.of(limit)
        );
        fault::new(FaultKind::Limit, message, None)
    }
}

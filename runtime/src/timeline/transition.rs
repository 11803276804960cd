//! A change of the stack that takes time. There is at most one, and other changes wait for it.

use greenroom_protocol::{
    CallSite, SceneId, Ticks, TransitionPlan, TransitionStyle, asset::AssetKey,
};

use super::{
    entry::{SceneEntry, SceneImage},
    stack_change::StackChange,
};

#[derive(Clone)]
pub(crate) struct ActiveTransition {
    plan: TransitionPlan,
    length: Ticks,
    elapsed: Ticks,
    /// None once the swap has happened.
    swap: Option<PendingSwap>,
    /// What was on screen just before the swap.
    outgoing: Vec<SceneImage>,
    /// The scene that asked for the transition, and where in the code.
    origin: (SceneId, CallSite),
}

/// The moment of a transition at which the old scenes exit and the new one joins the stack.
pub(crate) struct PendingSwap {
    pub(crate) change: StackChange,
    /// The new scene, which has entered.
    pub(crate) incoming: Option<SceneEntry>,
    /// The assets that the new scene's `enter` asked for. The swap waits until they have loaded.
    pub(crate) assets: Vec<AssetKey>,
    /// Whether the swap is due, and waits only for stalled scenes.
    pub(crate) awaits_scenes: bool,
}

impl Clone for PendingSwap {
    fn clone(&self) -> Self {
        let Self { change, incoming, assets, awaits_scenes } = self;
        let (leaving, exit, answer) =
            (change.leaving.clone(), change.exit.clone(), change.answer.clone());
        // The new scene has entered, and is `incoming`.
        let change = StackChange { leaving, exit, answer, new_scene: None, ..*change };
        Self {
            change,
            incoming: incoming.clone(),
            assets: assets.clone(),
            awaits_scenes: *awaits_scenes,
        }
    }
}

impl ActiveTransition {
    pub(crate) fn new(
        plan: TransitionPlan,
        swap: PendingSwap,
        origin: (SceneId, CallSite),
    ) -> Self {
        let length = Ticks::from_secs(plan.seconds);
        Self { plan, length, elapsed: Ticks::ZERO, swap: Some(swap), outgoing: Vec::new(), origin }
    }

    pub(crate) fn plan(&self) -> TransitionPlan {
        self.plan
    }

    pub(crate) fn pending_swap(&self) -> Option<&PendingSwap> {
        self.swap.as_ref()
    }

    pub(crate) fn pending_swap_mut(&mut self) -> Option<&mut PendingSwap> {
        self.swap.as_mut()
    }

    pub(crate) fn outgoing(&self) -> &[SceneImage] {
        &self.outgoing
    }

    /// How much of the transition has passed, from 0 to 1.
    pub(crate) fn progress(&self) -> f32 {
        self.elapsed.share_of(self.length)
    }

    pub(crate) fn is_instant(&self) -> bool {
        self.length == Ticks::ZERO
    }

    /// Advances the transition, unless it is waiting for its swap.
    pub(crate) fn advance(&mut self, dt: Ticks) {
        if !self.is_swap_due() {
            self.elapsed += dt;
        }
    }

    pub(crate) fn is_swap_due(&self) -> bool {
        self.swap.is_some() && self.elapsed >= self.swap_time()
    }

    /// Goes back to the moment of the swap, so that a wait there does not shorten the reveal.
    pub(super) fn hold_at_swap(&mut self) {
        self.elapsed = self.swap_time();
    }

    pub(crate) fn is_over(&self) -> bool {
        self.swap.is_none() && self.elapsed >= self.length
    }

    pub(crate) fn origin(&self) -> (SceneId, CallSite) {
        self.origin
    }

    pub(super) fn elapsed(&self) -> Ticks {
        self.elapsed
    }

    pub(super) fn take_swap(
        &mut self,
        outgoing: impl FnOnce() -> Vec<SceneImage>,
    ) -> Option<PendingSwap> {
        self.swap.take().inspect(|_| self.outgoing = outgoing())
    }

    /// Adjusts the swap's indices after the scene at `index` has been removed, as for a panic, and
    /// those above it have moved down.
    pub(super) fn scene_removed(&mut self, index: usize) {
        if let Some(PendingSwap { change: StackChange { leaving, .. }, .. }) = &mut self.swap {
            let moved = |old: usize| old - usize::from(index < old);
            *leaving = moved(leaving.start)..moved(leaving.end);
        }
    }

    /// Adjusts the swap's indices after a scene has been put on top of a stack of `stacked_len`
    /// scenes, and so under the global ones.
    pub(super) fn scene_pushed(&mut self, stacked_len: usize) {
        if let Some(PendingSwap { change: StackChange { leaving, .. }, incoming, .. }) =
            &mut self.swap
            && (leaving.end > stacked_len || incoming.as_ref().is_some_and(SceneEntry::is_global))
        {
            *leaving = leaving.start + 1..leaving.end + 1;
        }
    }

    fn swap_time(&self) -> Ticks {
        match self.plan.style {
            TransitionStyle::CrossFade | TransitionStyle::Slide | TransitionStyle::Shader(_) => {
                Ticks::ZERO
            }
            _ => Ticks(self.length.0 / 2),
        }
    }
}

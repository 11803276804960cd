//! What a simulated scene does in its hooks: it tells the journal, perhaps acts, and perhaps panics.

use std::{thread::sleep, time::Duration};

use greenroom::{AssetLoaded, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    cast::DIRECTOR,
    critter::Critter,
    dice::Dice,
    hook::Hook,
    journal::journal,
    lives::Life,
    plan::{KEYS, Mix, Pace},
    post::Stamp,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Mind {
    pub(super) part: usize,
    pub(super) dice: Dice,
    /// The scene that it asked for last, which may not be running yet.
    pub(super) child: Option<SceneId>,
    /// A hook that panics whenever it runs. These run more often after a load, so they roll no dice.
    pub(super) weakness: Option<Hook>,
    #[serde(skip)]
    life: Option<Life>,
    #[serde(skip)]
    panics_when_dropped: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub(super) words: u64,
    /// Outside the hash, since its number depends on the workers. A letter from a save has none.
    #[serde(skip)]
    pub(super) stamp: Option<Stamp>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ring;

#[derive(Serialize, Deserialize)]
pub(super) struct Finished;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Purse(pub(super) Dice);

impl Mind {
    pub(super) fn new(part: usize, dice: Dice) -> Self {
        Self { part, dice, child: None, weakness: None, life: None, panics_when_dropped: false }
    }

    pub(super) fn life(&self) -> Life {
        self.life.expect("a hook ran before `enter` or `restored`")
    }

    pub(super) fn enter(&mut self, cx: &mut Cx) {
        self.life = Some(journal().begin(cx.stack.me(), self.part, Hook::Enter));
        self.on(Hook::Enter, cx);
    }

    pub(super) fn restored(&mut self, cx: &mut Cx) {
        let life = *self.life.insert(journal().begin(cx.stack.me(), self.part, Hook::Restored));
        for (_, critter) in cx.world.each::<&mut Critter>() {
            critter.adopt(life, self.weakness == Some(Hook::BehaviourRestored));
        }
        self.give_in_to(Hook::Restored);
    }

    pub(super) fn update(&mut self, cx: &mut Cx) {
        let held = KEYS.iter().filter(|&&key| cx.input.is_down(key)).count();
        self.dice.stir(held as u64 ^ cx.shared.get::<Purse>().map_or(0, |purse| purse.0.0));
        self.on(Hook::Update, cx);
        if self.part == DIRECTOR {
            self.direct(cx);
        }
    }

    pub(super) fn view(&self) {
        journal().ran(self.life(), Hook::View);
        self.give_in_to(Hook::View);
    }

    pub(super) fn read(&mut self, letter: &Letter, cx: &mut Cx) {
        journal().received(letter.stamp, self.life());
        self.dice.stir(letter.words);
        self.on(Hook::Mail, cx);
    }

    pub(super) fn hear(&mut self, what: &'static str, cx: &mut Cx) {
        journal().count("heard", what);
        self.on(Hook::Announcement, cx);
    }

    pub(super) fn hear_of_asset(&mut self, asset: &AssetLoaded, cx: &mut Cx) {
        journal().count("asset", if asset.failed { "failed" } else { "loaded" });
        self.on(Hook::Asset, cx);
    }

    pub(super) fn exit(&mut self, reason: ExitReason, cx: &mut Cx) {
        let mix = journal().exit(self.life(), reason, self.dice.0);
        if let Some(mix) = mix {
            self.panics_when_dropped = self.may_fail(&mix, cx) && self.dice.one_in(40);
            self.act(Hook::Exit, &mix, cx);
        }
    }

    pub(super) fn on(&mut self, hook: Hook, cx: &mut Cx) {
        let mix = journal().ran(self.life(), hook);
        if let Some(mix) = mix {
            self.act(hook, &mix, cx);
        }
    }

    pub(super) fn may_fail(&self, mix: &Mix, cx: &Cx) -> bool {
        self.part != DIRECTOR && cx.time.game_elapsed() > mix.calm
    }

    fn act(&mut self, hook: Hook, mix: &Mix, cx: &mut Cx) {
        // With the time, or a restarted scene would only repeat itself.
        self.dice.stir(cx.time.game_elapsed().to_bits() ^ hook as u64);
        let eagerness = hook.eagerness();
        if self.dice.below(mix.deed_odds * 3) < eagerness {
            for _ in 0..self.dice.pick(&[1, 1, 2, 4]) {
                let deed = self.dice.pick(&mix.deeds);
                self.perform(deed, hook, mix, cx);
            }
        }
        if mix.pace == Pace::Live && self.dice.one_in(150) {
            sleep(Duration::from_millis(10));
        }
        if self.may_fail(mix, cx) && self.dice.below(mix.panic_odds) < eagerness * eagerness {
            hook.panic(self.life);
        }
    }

    fn give_in_to(&self, hook: Hook) {
        if self.weakness == Some(hook) {
            hook.panic(self.life);
        }
    }
}

impl Drop for Mind {
    fn drop(&mut self) {
        self.life.into_iter().for_each(|life| journal().lives.dropped(life));
        if self.panics_when_dropped {
            Hook::Drop.panic(self.life);
        }
    }
}

//! The rules of a scene's life, judged only by what its hooks say and by the game's public list.

use std::collections::BTreeMap;

use greenroom::{SceneInfo, prelude::*};

use super::{
    cast::{PARTS, Part},
    hook::Hook,
};

/// One scene value, from its `enter` or `restored` until it is dropped. A restart begins another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Life(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// It has been restored in this call to the game, and the load may yet fail.
    Restoring(u64),
    Running,
    /// Its `enter` or `restored` panicked.
    Stillborn,
    Exited(ExitReason),
    /// The game no longer lists it, and it had no `exit`.
    Removed,
}

pub(super) struct Record {
    pub(super) id: SceneId,
    pub(super) part: &'static Part,
    pub(super) stage: Stage,
    /// Not known after `restored`.
    is_paused: Option<bool>,
    has_panicked: bool,
    pub(super) has_a_failing_task: bool,
    pub(super) tasks: usize,
    is_dropped: bool,
}

#[derive(Default)]
pub(super) struct Lives {
    pub(super) all: Vec<Record>,
    /// Counts the test's calls to the game.
    pub(super) call: u64,
    failed_restores: Vec<u64>,
    /// Those before it have all ended.
    oldest: usize,
}

type Verdict = Result<(), String>;

impl Lives {
    pub(super) fn begin(&mut self, id: SceneId, part: usize, by: Hook) -> Life {
        let enters = by == Hook::Enter;
        self.all.push(Record {
            id,
            part: &PARTS[part],
            stage: if enters { Stage::Running } else { Stage::Restoring(self.call) },
            is_paused: enters.then_some(false),
            has_panicked: false,
            has_a_failing_task: false,
            tasks: 0,
            is_dropped: false,
        });
        Life(self.all.len() - 1)
    }

    pub(super) fn of(&mut self, life: Life) -> &mut Record {
        &mut self.all[life.0]
    }

    pub(super) fn ran(&mut self, life: Life, hook: Hook) -> Verdict {
        let it = self.of(life);
        match (it.stage, hook) {
            (Stage::Restoring(_) | Stage::Stillborn, Hook::BehaviourRestored) => return Ok(()),
            (Stage::Exited(_), Hook::Added | Hook::Destroyed) if !it.is_dropped => return Ok(()),
            (Stage::Restoring(_) | Stage::Running, _) => it.stage = Stage::Running,
            (stage, _) => return Err(format!("{it} ran {hook:?}, but it is {stage:?}")),
        }
        match hook {
            Hook::Pause | Hook::Resume => {
                let pauses = Some(hook == Hook::Pause);
                if std::mem::replace(&mut it.is_paused, pauses) == pauses {
                    return Err(format!("{it} ran {hook:?} out of turn"));
                }
            }
            Hook::FrameStart if it.is_paused == Some(true) => {
                return Err(format!("{it} was updated while paused"));
            }
            Hook::FrameStart if it.has_panicked && it.part.on_panic != OnPanic::GO_ON => {
                return Err(format!("{it} went on after a panic, against its `ON_PANIC`"));
            }
            Hook::TaskResult if it.tasks == 0 => {
                return Err(format!("{it} got the result of a task that it did not spawn"));
            }
            Hook::TaskResult => it.tasks -= 1,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn exit(&mut self, life: Life, reason: ExitReason) -> Verdict {
        self.ran(life, Hook::Exit)?;
        let it = self.of(life);
        it.stage = Stage::Exited(reason);
        let has_cause = it.has_panicked || it.has_a_failing_task;
        if reason == ExitReason::Panicked && (!has_cause || it.part.on_panic == OnPanic::GO_ON) {
            return Err(format!("{it} was stopped for a panic, with no cause"));
        }
        Ok(())
    }

    pub(super) fn panicked(&mut self, life: Life, hook: Hook) {
        match hook {
            Hook::Enter => self.of(life).stage = Stage::Stillborn,
            Hook::Restored | Hook::BehaviourRestored => {
                self.of(life).stage = Stage::Stillborn;
                self.failed_restores.push(self.call);
            }
            // It runs outside the scene, and changes nothing.
            Hook::SharedUpdate => {}
            _ => self.of(life).has_panicked = true,
        }
    }

    pub(super) fn dropped(&mut self, life: Life) {
        self.of(life).is_dropped = true;
    }

    pub(super) fn undropped(&self) -> usize {
        self.all.iter().filter(|it| !it.is_dropped).count()
    }

    /// No scene is away or held, so those that the game lists are all that may run.
    pub(super) fn rest(&mut self, listed: &[SceneInfo]) -> Verdict {
        let is_alive = |it: &Record| matches!(it.stage, Stage::Running | Stage::Restoring(_));
        self.oldest += self.all[self.oldest..].iter().take_while(|it| !is_alive(it)).count();
        let recent = &mut self.all[self.oldest..];
        for it in recent.iter_mut().filter(|it| it.stage == Stage::Running) {
            if listed.iter().all(|scene| scene.id != it.id) {
                it.stage = Stage::Removed;
            }
        }
        let runs = |id| recent.iter().any(|it| it.id == id && is_alive(it) && !it.is_dropped);
        match listed.iter().find(|scene| !runs(scene.id)) {
            Some(ghost) => {
                Err(format!("\"{}\" {} is listed, but not running", ghost.name, ghost.id))
            }
            None => Ok(()),
        }
    }

    /// Once the game has quit. `removals` counts the faults that say so, by name.
    pub(super) fn check_exits(&self, mut removals: BTreeMap<&str, usize>) -> Verdict {
        for it in &self.all {
            match it.stage {
                Stage::Exited(_) | Stage::Stillborn => {}
                Stage::Restoring(call) if self.failed_restores.contains(&call) => {}
                _ => match removals.get_mut(it.part.name).filter(|left| **left > 0) {
                    Some(left) => *left -= 1,
                    None => return Err(format!("{it} had no `exit`, and no removal was reported")),
                },
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\" {}", self.part.name, self.id)
    }
}

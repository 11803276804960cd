//! Checks the order of each scene's hooks, using only the hooks that ran and `Headless::scenes`.

use std::collections::BTreeMap;

use greenroom::{SceneInfo, prelude::*};

use super::{
    hook::Hook,
    scenes::{SCENE_KINDS, SceneKind},
};

/// Identifies one scene value, from its `enter` or `restored` until it is dropped. A restart keeps
/// the `SceneId`, but gets a new `InstanceId`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct InstanceId(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// The scene was restored during the call to the game with this number, and the load may yet
    /// fail.
    Restoring(u64),
    Running,
    /// The scene's `enter` or `restored` panicked.
    FailedToStart,
    Exited(ExitReason),
    /// The game no longer lists the scene, and its `exit` never ran.
    Removed,
}

pub(super) struct InstanceRecord {
    pub(super) id: SceneId,
    pub(super) kind: &'static SceneKind,
    pub(super) stage: Stage,
    /// `None` after `restored`, when the checker cannot know whether the scene is paused.
    is_paused: Option<bool>,
    has_panicked: bool,
    pub(super) has_a_failing_task: bool,
    /// How many tasks the scene has spawned whose results it has not received.
    pub(super) tasks: usize,
    is_dropped: bool,
}

#[derive(Default)]
pub(super) struct Lifecycles {
    pub(super) all: Vec<InstanceRecord>,
    /// Counts the test's calls to the game.
    pub(super) call_count: u64,
    failed_restore_calls: Vec<u64>,
    /// An index into `all`. Every instance before it has ended.
    first_alive: usize,
}

/// `Err` describes the rule that was broken.
type Verdict = Result<(), String>;

impl Lifecycles {
    pub(super) fn begin(&mut self, id: SceneId, kind: usize, by: Hook) -> InstanceId {
        let enters = by == Hook::Enter;
        self.all.push(InstanceRecord {
            id,
            kind: &SCENE_KINDS[kind],
            stage: if enters { Stage::Running } else { Stage::Restoring(self.call_count) },
            is_paused: enters.then_some(false),
            has_panicked: false,
            has_a_failing_task: false,
            tasks: 0,
            is_dropped: false,
        });
        InstanceId(self.all.len() - 1)
    }

    pub(super) fn get_mut(&mut self, instance: InstanceId) -> &mut InstanceRecord {
        &mut self.all[instance.0]
    }

    pub(super) fn ran(&mut self, instance: InstanceId, hook: Hook) -> Verdict {
        let it = self.get_mut(instance);
        match (it.stage, hook) {
            (Stage::Restoring(_) | Stage::FailedToStart, Hook::BehaviourRestored) => return Ok(()),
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
            Hook::FrameStart if it.has_panicked && it.kind.on_panic != OnPanic::GO_ON => {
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

    pub(super) fn exit(&mut self, instance: InstanceId, reason: ExitReason) -> Verdict {
        self.ran(instance, Hook::Exit)?;
        let it = self.get_mut(instance);
        it.stage = Stage::Exited(reason);
        let has_cause = it.has_panicked || it.has_a_failing_task;
        if reason == ExitReason::Panicked && (!has_cause || it.kind.on_panic == OnPanic::GO_ON) {
            return Err(format!("{it} was stopped for a panic, with no cause"));
        }
        Ok(())
    }

    pub(super) fn panicked(&mut self, instance: InstanceId, hook: Hook) {
        match hook {
            Hook::Enter => self.get_mut(instance).stage = Stage::FailedToStart,
            Hook::Restored | Hook::BehaviourRestored => {
                self.get_mut(instance).stage = Stage::FailedToStart;
                self.failed_restore_calls.push(self.call_count);
            }
            // A shared update runs outside the scene, so its panic does not affect the scene.
            Hook::SharedUpdate => {}
            _ => self.get_mut(instance).has_panicked = true,
        }
    }

    pub(super) fn dropped(&mut self, instance: InstanceId) {
        self.get_mut(instance).is_dropped = true;
    }

    pub(super) fn undropped_count(&self) -> usize {
        self.all.iter().filter(|it| !it.is_dropped).count()
    }

    /// Call when the game is idle. The scenes that it lists must then be running, and any other
    /// that had no `exit` has been removed.
    pub(super) fn on_idle(&mut self, listed: &[SceneInfo]) -> Verdict {
        let is_alive =
            |it: &InstanceRecord| matches!(it.stage, Stage::Running | Stage::Restoring(_));
        self.first_alive +=
            self.all[self.first_alive..].iter().take_while(|it| !is_alive(it)).count();
        let recent = &mut self.all[self.first_alive..];
        for it in recent.iter_mut().filter(|it| it.stage == Stage::Running) {
            if listed.iter().all(|scene| scene.id != it.id) {
                it.stage = Stage::Removed;
            }
        }
        let runs = |id| recent.iter().any(|it| it.id == id && is_alive(it) && !it.is_dropped);
        match listed.iter().find(|scene| !runs(scene.id)) {
            Some(missing) => {
                Err(format!("\"{}\" {} is listed, but not running", missing.name, missing.id))
            }
            None => Ok(()),
        }
    }

    /// Call once the game has quit. Every scene that started must have exited or been removed.
    /// `removals` counts the faults that report a removal, by scene name.
    pub(super) fn check_exits(&self, mut removals: BTreeMap<&str, usize>) -> Verdict {
        for it in &self.all {
            match it.stage {
                Stage::Exited(_) | Stage::FailedToStart => {}
                Stage::Restoring(call) if self.failed_restore_calls.contains(&call) => {}
                _ => match removals.get_mut(it.kind.name).filter(|left| **left > 0) {
                    Some(left) => *left -= 1,
                    None => return Err(format!("{it} had no `exit`, and no removal was reported")),
                },
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for InstanceRecord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\" {}", self.kind.name, self.id)
    }
}

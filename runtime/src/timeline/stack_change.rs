//! Checking an edit of the stack, and working out which scenes it stops and starts.

use std::ops::Range;

use greenroom_protocol::{
    AnyEvent, Edit, Exit, ExitReason, Limit, NewScene, Removal, Role, SceneId, Target,
    TransitionPlan, TransitionStyle, exit,
};
use greenroom_scenes::{ReadyScene, api::AnyScene};

use super::stack::SceneStack;
use crate::{config::Config, executor::SceneRef};

/// An edit that has been checked.
pub(crate) struct StackChange {
    /// The indices of the scenes that stop. The new scene goes where they were.
    pub(crate) leaving: Range<usize>,
    /// What their `exit` hooks are given.
    pub(crate) exit: Exit,
    pub(crate) new_scene: Option<NewScene<ReadyScene>>,
    /// The new scene's opener.
    pub(crate) opener: SceneId,
    /// The letter of a `close_with`, and the scene that it is for.
    pub(crate) answer: Option<(SceneId, AnyEvent)>,
    /// None for a cut.
    pub(crate) transition: Option<TransitionPlan>,
    /// Whether the edit was given a transition that is not shown, since the edit only restarts its
    /// sender.
    pub(crate) ignores_transition: bool,
}

pub(crate) enum EditError {
    /// The edit is not valid, for the reason in this message.
    Misuse(String),
    NotRunning(Target),
    TooManyScenes,
    /// The sender has already left, as with a second `close` or `change` in one frame. That is not
    /// a fault.
    SenderGone,
}

impl StackChange {
    /// Works out what an edit will do. It changes nothing, so a bad edit leaves the stack as it
    /// was.
    pub(crate) fn plan(
        stack: &SceneStack,
        config: &Config,
        sender: SceneRef,
        edit: Edit<AnyScene>,
    ) -> Result<Self, EditError> {
        let mut leaving = leaving(stack, sender.id, &edit)?;
        let resolve = |new| resolve(stack, config, new, &edit.remove, &mut leaving);
        let new_scene = edit.add.map(resolve).transpose().map_err(EditError::Misuse)?;
        let is_full = stack.len() - leaving.len() >= config.settings.limits.of(Limit::Scenes);
        if new_scene.is_some() && is_full {
            return Err(EditError::TooManyScenes);
        }

        let next = new_scene.as_ref().map(|new| new.start.scene_type);
        let reason = if next.is_some() { ExitReason::Replaced } else { ExitReason::Stopped };
        let restarts =
            edit.remove == Removal::Sender && next.is_some_and(|it| it.name == sender.name);
        let default = next.or(stack.range(leaving.clone()).next_back().map(|it| it.scene_type()));
        let is_shown = |transition: &TransitionPlan| transition.style != TransitionStyle::Cut;
        let transition = edit.transition.or(default.map(|scene_type| scene_type.transition));
        // A scene that replaces the sender inherits the sender's opener.
        let sender_leaves = stack.range(leaving.clone()).any(|scene| scene.id() == sender.id);
        Ok(Self {
            leaving,
            exit: exit(reason, next.map(|scene_type| scene_type.name)),
            new_scene,
            opener: if sender_leaves { sender.opener } else { sender.id },
            answer: edit.answer.map(|letter| (sender.opener, letter)),
            transition: transition.filter(|it| is_shown(it) && !restarts),
            ignores_transition: restarts && edit.transition.as_ref().is_some_and(is_shown),
        })
    }
}

/// The indices of the scenes that an edit stops, or an empty range at the top if it stops none.
fn leaving(
    stack: &SceneStack,
    sender: SceneId,
    edit: &Edit<AnyScene>,
) -> Result<Range<usize>, EditError> {
    let (top, only) = (stack.stacked_len(), |index: usize| index..index + 1);
    match &edit.remove {
        Removal::Nobody => Ok(top..top),
        Removal::All => Ok(0..top),
        Removal::Top if top == 0 && edit.add.is_none() => Err(EditError::Misuse(
            "cannot pop an empty stack. Check `cx.stack.scenes()` first.".into(),
        )),
        Removal::Top => Ok(top.saturating_sub(1)..top),
        Removal::Sender => stack.index_of(sender).map(only).ok_or(EditError::SenderGone),
        Removal::Scene(target) => {
            stack.find(target).map(only).ok_or_else(|| EditError::NotRunning(target.clone()))
        }
    }
}

/// Finds the new scene's value and role. A new global scene goes among the global scenes, in place
/// of any with its name, so for one this also changes `leaving`.
fn resolve(
    stack: &SceneStack,
    config: &Config,
    NewScene { id, start, policy, mut role }: NewScene<AnyScene>,
    removal: &Removal,
    leaving: &mut Range<usize>,
) -> Result<NewScene<ReadyScene>, String> {
    let start = config.scene_types.resolve(start)?;
    let (name, same_name) = (start.scene_type.name, stack.index_of_name(start.scene_type.name));
    let same_global = same_name.filter(|&index| stack[index].is_global());
    if *removal == Removal::Sender {
        role = stack[leaving.start].role;
        if role == Role::Global && same_global.is_some_and(|index| index != leaving.start) {
            return Err(format!(
                "cannot change to scene \"{name}\", which is global already. Use `add_global` and `close`."
            ));
        }
    } else if role == Role::Launched && same_name.is_some() {
        return Err(format!(
            "cannot launch scene \"{name}\", which is running. Stop it first, or use `push`."
        ));
    } else if role == Role::Global {
        *leaving = same_global.map_or(stack.len()..stack.len(), |index| index..index + 1);
    }
    Ok(NewScene { id, start, policy, role })
}

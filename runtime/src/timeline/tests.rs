//! The timeline's rules, with no scene running.

use std::{panic::Location, sync::Arc};

use greenroom_protocol::{
    AnyEvent, Limit, Message, Policy, Removal, Report, Request, Role, SceneRequest, Ticks,
    Transition, TransitionPlan, ids,
    store::{StoreAction, StoreRequest},
};
use serde_json::json;

use super::{
    ActiveTransition, Blocker, Disposition, FramePlan, MachineFacts, PendingRequest, PendingSwap,
    SaveContents, StackChange, Timeline,
    test_scenes::{Level, edit, entry, id, sender},
};
use crate::{config::Config, executor::MessageKind};

fn config() -> Config {
    let mut config = Config::new("test");
    config.scene_types.add::<Level>().unwrap();
    config
}

/// The scenes have the ids 0, 1, 2 and so on, from the bottom up.
fn stack_of(policies: &[Policy]) -> Timeline {
    let mut timeline = Timeline::new(&config());
    for (index, &policy) in policies.iter().enumerate() {
        timeline.insert_scene(index, entry(index as u64, Role::Stacked, policy));
    }
    timeline
}

fn indices(messages: Vec<(usize, Message)>) -> Vec<usize> {
    messages.into_iter().map(|(index, _)| index).collect()
}

/// Runs the pause hooks and draws every scene, as the end of a frame does.
fn finish_frame(timeline: &mut Timeline, reads_facts: bool) {
    timeline.stack.take_pause_hooks(false);
    for index in indices(timeline.stack.take_redraws(1, false)) {
        let picture = Some(Arc::default());
        let mut report = Report { picture, picture_reads_facts: reads_facts, ..Report::default() };
        timeline.stack.update(index, |it| it.note_report(MessageKind::Redraw, 1, &mut report));
    }
    assert!(timeline.stack.take_redraws(1, false).is_empty());
}

fn store_request(nth: u64, action: StoreAction) -> StoreRequest {
    StoreRequest { id: ids::job(id(nth), 0), name: "slot".into(), action }
}

fn mail(from: u64, to: u64) -> PendingRequest {
    let letter = SceneRequest::Mail(AnyEvent::new(()));
    PendingRequest::new(sender(from), Request::Scene(id(to).into(), letter, Location::caller()))
}

/// Begins a fade of one second, in which scene 0 asks to `go` to scene 99.
fn begin_fade(timeline: &mut Timeline, go: PendingRequest) {
    let Request::Edit(edit, site) = go.request else { unreachable!() };
    let Ok(change) = StackChange::plan(&timeline.stack, &config(), go.sender, *edit) else {
        panic!()
    };
    let incoming = Some(entry(99, Role::Stacked, Policy::SCREEN));
    let swap = PendingSwap { change, incoming, assets: Vec::new(), awaits_scenes: false };
    let plan = TransitionPlan::of(Transition::fade(1.0));
    timeline.begin_transition(ActiveTransition::new(plan, swap, (go.sender.id, site)));
}

#[test]
fn the_stack_agrees_with_a_plain_list_through_any_inserts_and_removals() {
    let policies = [Policy::SCREEN, Policy::MODAL, Policy::OVERLAY, Policy::ALONGSIDE];
    let (mut timeline, mut model, machine) = (stack_of(&[]), Vec::new(), MachineFacts::default());
    for nth in 0..600 {
        let random = |salt, below: usize| {
            usize::try_from(ids::salted_hash(id(nth), salt) % below as u64).unwrap()
        };
        if !model.is_empty() && random(0, 3) == 0 {
            let index = random(1, model.len());
            assert_eq!(timeline.remove_scene(index).id(), id(model.remove(index)));
        } else {
            // Most go to one index, which uses up the ranks there.
            let index =
                if random(2, 4) == 0 { random(3, model.len() + 1) } else { model.len().min(1) };
            timeline.insert_scene(index, entry(nth, Role::Stacked, policies[random(4, 4)]));
            model.insert(index, nth);
        }
        let listed = timeline.facts(&machine).0.scenes().to_vec();
        let top_screen = listed.iter().rposition(|scene| scene.policy.opaque).unwrap_or(0);
        assert_eq!(
            (listed.len(), timeline.stack.index_of_name("level")),
            (model.len(), model.len().checked_sub(1))
        );
        for (index, (scene, &nth)) in listed.iter().zip(&model).enumerate() {
            assert_eq!((scene.id, scene.visible), (id(nth), index >= top_screen));
            assert_eq!(timeline.stack.index_of(id(nth)), Some(index));
        }
    }
}

#[test]
fn a_frame_looks_at_no_paused_scene_until_that_has_mail_or_is_uncovered() {
    let mut timeline =
        stack_of(&[Policy::OVERLAY, Policy::OVERLAY, Policy::OVERLAY, Policy::MODAL]);
    finish_frame(&mut timeline, false);
    assert_eq!(timeline.stack.active_count(), 1);

    let running = FramePlan { time: Some(Default::default()), ..FramePlan::default() };
    assert!(timeline.post(sender(3), 1, AnyEvent::new(())));
    assert_eq!(indices(timeline.stack.take_ticks(&running)), [1, 3]);
    finish_frame(&mut timeline, false);
    assert_eq!(indices(timeline.stack.take_ticks(&running)), [3]);

    timeline.remove_scene(3);
    assert_eq!(indices(timeline.stack.take_pause_hooks(false)), [0, 1, 2]);
}

#[test]
fn a_paused_scene_draws_again_for_new_facts_only_if_it_read_them() {
    for (reads_facts, expected) in [(true, vec![0, 1]), (false, vec![])] {
        let mut timeline = stack_of(&[Policy::SCREEN, Policy::MODAL]);
        finish_frame(&mut timeline, reads_facts);
        assert_eq!(indices(timeline.stack.take_redraws(2, false)), expected);
    }
}

#[test]
fn the_facts_are_built_again_only_after_a_change() {
    let (mut timeline, mut machine) = (stack_of(&[Policy::SCREEN]), MachineFacts::default());
    let (held, first) = (timeline.facts(&machine).0.clone(), timeline.facts(&machine).1);
    timeline.state.set_time_scale(1.0);
    assert_eq!(timeline.facts(&machine).1, first);

    timeline.state.set_time_scale(2.0);
    assert_eq!(timeline.facts(&machine).1, first + 1);
    machine.is_focused = true;
    timeline.remove_scene(0);
    assert!(timeline.facts(&machine).0.focused && timeline.facts(&machine).0.scenes().is_empty());
    assert_eq!(
        (held.time_scale, held.scenes().len()),
        (1.0, 1),
        "what a scene holds is not edited"
    );
}

#[test]
fn only_the_savers_own_later_edits_wait_for_its_save() {
    let mut timeline = stack_of(&[Policy::SCREEN, Policy::OVERLAY]);
    let save = store_request(0, StoreAction::Save(String::new()));
    timeline.store_queue.push(sender(0), save, Location::caller());
    assert_eq!(timeline.disposition(&edit(1, Removal::Sender, false), false), None);
    assert_eq!(timeline.disposition(&mail(0, 99), false), None);

    let push = edit(0, Removal::Nobody, true);
    assert_eq!(timeline.disposition(&push, false), Some(Disposition::Wait(Blocker::Save)));
    timeline.deferred.push(Blocker::Save, push, &config().settings.limits);
    assert_eq!(timeline.disposition(&mail(0, 99), false), Some(Disposition::Wait(Blocker::Save)));

    let (jobs, released) = timeline.take_store_requests(false);
    assert_eq!(
        (jobs.len(), released.len(), timeline.disposition(&released[0], false)),
        (1, 1, None)
    );
}

#[test]
fn a_save_waits_for_a_stalled_scene_and_keyed_data_does_not() {
    let mut timeline = stack_of(&[Policy::SCREEN]);
    for action in [StoreAction::Save(String::new()), StoreAction::SetData(None)] {
        timeline.store_queue.push(sender(0), store_request(0, action), Location::caller());
    }
    let (jobs, _) = timeline.take_store_requests(true);
    assert!(matches!(jobs[..], [(_, StoreRequest { action: StoreAction::SetData(_), .. }, _)]));
    let refused = timeline.refuse_waiting_saves("it failed.");
    assert_eq!(refused[0].message, "cannot save \"slot\": it failed.");
    assert!(!timeline.deferred.has(Blocker::StalledScene));
}

#[test]
fn an_edit_waits_for_the_stalled_scene_that_it_stops_and_its_repeats_are_dropped() {
    let (mut timeline, mut limits) =
        (stack_of(&[Policy::SCREEN, Policy::OVERLAY]), config().settings.limits);
    limits.set(Limit::Requests, 1);
    timeline.stack.update(1, |scene| scene.begin_stall(0, true));
    let (pop, waits) =
        (|| edit(0, Removal::Top, false), Some(Disposition::Wait(Blocker::StalledScene)));
    assert_eq!(timeline.disposition(&edit(0, Removal::Sender, false), true), None);
    assert_eq!(timeline.disposition(&pop(), true), waits);

    assert!(timeline.deferred.push(Blocker::StalledScene, pop(), &limits).is_none());
    assert!(
        timeline.deferred.push(Blocker::StalledScene, pop(), &limits).is_some(),
        "past its quota"
    );
    timeline.deferred.end_round();
    assert_eq!(timeline.disposition(&pop(), true), Some(Disposition::DropRepeat));
    assert_eq!(
        timeline.disposition(&edit(0, Removal::Sender, false), true),
        waits,
        "edits keep their order"
    );
}

#[test]
fn a_transition_holds_edits_and_input_back_and_waits_at_its_swap_for_a_stalled_scene() {
    let (mut timeline, go) = (stack_of(&[Policy::SCREEN]), || edit(0, Removal::All, true));
    begin_fade(&mut timeline, go());
    assert!(!timeline.stack[0].status().gets_input);
    for (request, disposition) in [
        (go(), Disposition::DropRepeat),
        (edit(0, Removal::Sender, true), Disposition::DropChange),
        (edit(0, Removal::Top, false), Disposition::Wait(Blocker::TransitionEnd)),
        (mail(0, 99), Disposition::PostToIncoming),
    ] {
        assert_eq!(timeline.disposition(&request, false), Some(disposition));
    }

    timeline.stack.update(0, |scene| scene.begin_stall(0, true));
    timeline.transition_mut().unwrap().advance(Ticks::from_secs(0.7));
    assert!(!timeline.try_reach_swap());
    assert_eq!(timeline.transition().unwrap().progress(), 0.5);
    timeline.stack.update(0, |scene| scene.end_stall());
    assert!(timeline.try_reach_swap() && timeline.take_swap().is_some());
    assert!(timeline.stack[0].status().gets_input && !timeline.transition().unwrap().is_over());
}

#[test]
fn a_timeline_that_is_read_from_its_save_writes_the_same() {
    let (mut timeline, config) = (stack_of(&[Policy::SCREEN, Policy::MODAL]), config());
    timeline.state.advance(&config, Ticks::from_secs(0.04), false);
    timeline.state.set_paused(true, Some(id(1)));
    timeline.stack.update(0, |scene| scene.set_paused_by(Some(id(1))));
    let write = |timeline: &Timeline| {
        let mut state = timeline.write(&config, Default::default()).unwrap().to_json();
        state["scenes"] =
            timeline.stack.iter().map(|it| timeline.write_entry(it).unwrap().to_json()).collect();
        json!({ "state": state })
    };
    let save = write(&timeline);
    assert_ne!(save, write(&stack_of(&[Policy::SCREEN, Policy::MODAL])));

    let SaveContents { timeline: mut loaded, scenes, .. } =
        SaveContents::read(&config, &save).unwrap();
    for (index, scene) in scenes.into_iter().enumerate() {
        loaded.stack.insert(index, scene.into_entry(|_, _| Default::default()));
    }
    assert_eq!(write(&loaded), save);
}

//! Reading from the game all that the panel is to show.

use glam::Vec2;
use greenroom_protocol::{Policy, SceneId};
use greenroom_scenes::Subject;

use super::{
    field_rows,
    model::{Choices, SceneRow, Shown, Tab, TimelineBar},
    panel::Panel,
};
use crate::coordinator::{Coordinator, fields, viewing::KeptFrames};

const MOST_SCENES: usize = 256;
const MOST_LETTERS: usize = 256;
/// For each this many entities and values, the panel waits one more frame between refreshes.
const ITEMS_PER_FRAME: usize = 4_000;
const MOST_FRAMES_BETWEEN: usize = 30;

/// `viewed` is the index of the frame on show, if that is in the past.
pub(crate) async fn refresh(
    game: &mut Coordinator,
    panel: &mut Panel,
    is_paused: bool,
    viewed: Option<usize>,
    faults: impl Iterator<Item = &(u64, String)>,
) {
    let mut choices = panel.model().choices.clone();
    // While the game is paused, a scene that the frame on show lacks stays chosen.
    if choices.scene.is_none_or(|id| !is_paused && game.timeline().scene(id).is_none()) {
        main_scene(game).into_iter().for_each(|id| choices.choose(id, Some(Subject::Scene)));
    }
    let mut shown = Shown { timeline: timeline(game, viewed, faults), ..Shown::default() };
    shown.timeline.is_paused = is_paused;
    match choices.tab {
        Tab::Stack => shown.scenes = scenes(game),
        Tab::Mail => {
            let is_kept =
                |frame| KeptFrames::of(game).is_some_and(|it| it.index_of(frame).is_some());
            let letters = game.outputs().mail_log.iter().flat_map(|log| log.letters().rev());
            let letters =
                letters.filter(|it| it.frame <= shown.timeline.number && is_kept(it.frame));
            shown.letters = letters.take(MOST_LETTERS).cloned().collect();
        }
        Tab::Entities => {
            if let Some((scene, query)) = choices.scene.zip(Some(choices.query.clone())) {
                let page = fields::ask(game, scene, move |it| it.entity_page(&query)).await;
                shown.entities = page.unwrap_or_default();
                (choices.query.page, choices.query.reveal) = (shown.entities.page, None);
            }
        }
    }
    if let Some(scene) = choices.scene {
        add_subject(game, scene, &choices, &mut shown).await;
    }

    let listed = choices
        .scene
        .and_then(|id| game.timeline().scene(id))
        .filter(|_| choices.tab == Tab::Entities);
    let items = listed.map_or(0, |it| it.status().entities) + field_rows::count(&shown.values);
    panel.refresh_after((items / ITEMS_PER_FRAME).min(MOST_FRAMES_BETWEEN));
    let mut model = panel.model();
    (model.choices, model.shown) = (choices, shown);
}

/// Chooses the frontmost entity at this point of the game's screen.
pub(crate) async fn pick(game: &mut Coordinator, panel: &mut Panel, point: Vec2) {
    for scene in game.statuses().iter().rev().filter(|it| it.info.visible) {
        let found = fields::ask(game, scene.info.id, move |it| it.entity_at(point)).await;
        if let Ok(Some(entity)) = found {
            let choices = &mut panel.model().choices;
            choices.choose(scene.info.id, Some(Subject::Entity(entity)));
            choices.query.search.clear();
            (choices.tab, choices.query.reveal) = (Tab::Entities, Some(entity));
            choices.picks_made += 1;
            return;
        }
    }
}

/// The visible scene with the most entities, which is the level and not its HUD or its menu.
fn main_scene(game: &Coordinator) -> Option<SceneId> {
    let all = game.statuses().into_iter();
    all.max_by_key(|it| (!it.info.global, it.info.visible, it.entities)).map(|it| it.info.id)
}

async fn add_subject(game: &mut Coordinator, scene: SceneId, choices: &Choices, shown: &mut Shown) {
    let name = game.timeline().scene(scene).map_or("", |it| it.name());
    shown.title = match choices.subject {
        None => "shared values".into(),
        Some(Subject::Scene) => format!("scene {name}"),
        Some(Subject::Timers) => format!("timers of {name}"),
        Some(Subject::Entity(entity)) => {
            let about = fields::ask(game, scene, move |it| {
                (it.entity_label(entity), it.screen_position(entity))
            });
            let (label, marker) = about.await.unwrap_or_default();
            shown.marker = marker.filter(|it| it.is_finite());
            label
        }
    };
    let values = fields::read(game, scene, choices.subject).await;
    shown.no_fields = format!(
        "{}.",
        values.as_ref().err().map_or("There are none", |it| it.trim_end_matches('.'))
    );
    shown.values = values.unwrap_or_default();
    shown.rows = field_rows::rows(&shown.values, &choices.toggled);
}

fn scenes(game: &Coordinator) -> Vec<SceneRow> {
    let stack = game.timeline().stack();
    let indices = (0..stack.stacked_len()).rev().take(MOST_SCENES);
    let rows = indices.chain((stack.stacked_len()..stack.len()).take(MOST_SCENES)).map(|index| {
        let scene = &stack[index];
        let (status, why_paused) = (scene.status(), game.timeline().why_paused(index));
        let mut state = why_paused.map_or("running".into(), |why| format!("paused {why}"));
        let marks = [
            (status.info.late, ", late"),
            (status.is_background, ", in the background"),
            (!status.info.visible, ", hidden"),
            (status.gets_input, ", gets input"),
        ];
        state.extend(marks.iter().filter(|it| it.0).map(|it| it.1));
        let policy =
            if status.info.global { "global".into() } else { describe(status.info.policy) };
        SceneRow { id: scene.id(), name: scene.name(), policy, state }
    });
    rows.collect()
}

fn describe(policy: Policy) -> String {
    match policy {
        Policy::SCREEN => "SCREEN".into(),
        Policy::MODAL => "MODAL".into(),
        Policy::ALONGSIDE => "ALONGSIDE".into(),
        Policy::OVERLAY => "OVERLAY".into(),
        _ => {
            let flags = [
                (policy.blocks_update, "blocks update"),
                (policy.blocks_input, "blocks input"),
                (policy.opaque, "opaque"),
                (!policy.receives_input, "no input"),
            ];
            Vec::from_iter(flags.iter().filter(|it| it.0).map(|it| it.1)).join(", ")
        }
    }
}

fn timeline<'a>(
    game: &Coordinator,
    viewed: Option<usize>,
    faults: impl Iterator<Item = &'a (u64, String)>,
) -> TimelineBar {
    let Some(frames) = KeptFrames::of(game) else {
        return TimelineBar { number: game.frames(), ..TimelineBar::default() };
    };
    let (last, index) = (frames.last(), viewed.unwrap_or(frames.last()));
    let faults = faults.filter_map(|(frame, text)| Some((frames.index_of(*frame)?, text.clone())));
    TimelineBar {
        is_paused: false,
        index,
        last,
        number: frames.number(index),
        faults: faults.collect(),
    }
}

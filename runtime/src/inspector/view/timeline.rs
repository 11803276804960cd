//! The bar along the bottom, which moves through the history.

use std::collections::BTreeSet;

use greenroom_protocol::Color;
use greenroom_scenes::api::{Align, Anchor};

use super::style::{DIM, FAULT, PADDING, PanelView, button, space};
use crate::{
    inspector::model::{Command, Model, TimelineBar},
    sync::lock,
    text,
};

pub(super) const HEIGHT: f32 = 66.0;
/// How far each end of the knob's travel is from the end of the slider.
const KNOB_RADIUS: f32 = 7.2;
const MARK_WIDTH: f32 = 3.0;
/// What the buttons and the frame's number take of their row.
const BUTTONS_WIDTH: f32 = 430.0;
const CHARACTER_WIDTH: f32 = 6.8;

pub(super) fn view(model: &Model, view: &mut PanelView, width: f32) {
    let (bar, inner) = (&model.shown.timeline, width - 2.0 * PADDING);
    let panel = view.panel(Anchor::BottomLeft, |view| {
        marks(bar, view, inner);
        #[expect(clippy::cast_possible_truncation, reason = "the slider's steps are whole")]
        let slider = view.slider("", bar.index as f32, 0.0..=bar.last as f32, |scene, _, index| {
            lock(&scene.model).commands.push(Command::GoTo(index as usize));
        });
        slider
            .id("timeline")
            .step(1.0)
            .mouse_only()
            .width(inner)
            .padding(0.0)
            .background(Color::BLACK.alpha(0.0));
        view.row(|view| {
            buttons(bar, view);
            message(model, view, inner - BUTTONS_WIDTH);
        });
    });
    panel.width(width).height(HEIGHT).gap(3.0).align(Align::Left);
}

/// One mark over the slider for each place that has a fault.
#[expect(clippy::cast_possible_truncation, reason = "there are few places")]
fn marks(bar: &TimelineBar, view: &mut PanelView, width: f32) {
    let x = |index: usize| {
        KNOB_RADIUS + (width - 2.0 * KNOB_RADIUS) * index as f32 / bar.last.max(1) as f32
    };
    let places = BTreeSet::from_iter(bar.faults.iter().map(|it| (x(it.0) / MARK_WIDTH) as u32));
    let row = view.row(|view| {
        let mut next = 0;
        for place in places {
            space(view).width((place - next) as f32 * MARK_WIDTH);
            space(view).width(MARK_WIDTH).height(6.0).background(FAULT);
            next = place + 1;
        }
    });
    row.gap(0.0).width(width).height(6.0).align(Align::Left);
}

fn buttons(bar: &TimelineBar, view: &mut PanelView) {
    let &TimelineBar { is_paused, index, last, number, .. } = bar;
    let go_to = |index: usize| move |model: &mut Model| model.commands.push(Command::GoTo(index));
    button(view, "Step back", go_to(index.saturating_sub(1))).disabled(index == 0);
    let toggle = match (is_paused, index < last) {
        (false, _) => button(view, "Pause", |model| model.commands.push(Command::Pause)),
        (true, false) => button(view, "Play", |model| model.commands.push(Command::Play)),
        (true, true) => button(view, "Play from here", |model| model.commands.push(Command::Play))
            .tooltip("The later frames are dropped, as they are by an edit"),
    };
    toggle.id("play").width(102.0);
    button(view, "Step", |model| model.commands.push(Command::Forward));
    button(view, "Now", go_to(usize::MAX)).disabled(index == last);
    // From the first fault it goes round to the last.
    let earlier = bar.faults.iter().rfind(|it| it.0 < index).or(bar.faults.last());
    button(view, "Fault", go_to(earlier.map_or(index, |it| it.0))).disabled(earlier.is_none());
    view.text(format!("frame {number}")).bold().width(104.0).align(Align::Left);
}

#[expect(clippy::cast_possible_truncation, reason = "it is a number of characters")]
fn message(Model { shown, message, .. }: &Model, view: &mut PanelView, width: f32) {
    let fault = shown.timeline.faults.iter().find(|it| it.0 == shown.timeline.index);
    let (whole, color) = match fault {
        Some((_, fault)) if message.is_empty() => (fault, FAULT),
        _ => (message, DIM),
    };
    let start = text::start(whole, (width / CHARACTER_WIDTH) as usize);
    let label = view.text(&start).color(color);
    if start != *whole {
        label.tooltip(text::start(&whole.replace('\n', " "), 600));
    }
}

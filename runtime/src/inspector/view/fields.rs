//! The fields of the chosen scene, entity, timers or shared values.

use greenroom_protocol::{LONGEST_TYPED_TEXT, value::path};
use greenroom_scenes::Subject;

use super::style::{
    DIM, FAULT, PanelScene, PanelView, ROW_CHARACTERS, ROW_HEIGHT, ROW_WIDTH, VALUE, WIDTH, button,
    cell, option, space,
};
use crate::{
    inspector::{
        field_rows::{FieldRow, Path},
        model::{Command, Model, Typing},
    },
    sync::lock,
    text,
};

const INDENT: f32 = 8.0;
const DEEPEST_INDENT: usize = 6;
const OPENER_WIDTH: f32 = 18.0;
/// With its indent and its opener.
const NAME_WIDTH: f32 = 140.0;
const NAME_CHARACTERS: usize = 16;

pub(super) fn view(model: &Model, view: &mut PanelView, height: f32) {
    let Model { choices, shown, .. } = model;
    let chosen = shown.rows.iter().position(|it| choices.field.as_ref() == Some(&it.path));
    let buttons = view.row(|view| {
        let subjects =
            [("Scene", Some(Subject::Scene)), ("Timers", Some(Subject::Timers)), ("Shared", None)];
        for (label, subject) in subjects {
            option(view, (label, choices.subject == subject), move |Model { choices, .. }| {
                choices.scene.into_iter().for_each(|scene| choices.choose(scene, subject));
            });
        }
        space(view).grow(1.0);
        let find = button(view, "Last change", |model| {
            model.commands.extend(model.choices.chosen_field().map(Command::FindLastChange));
        });
        find.disabled(choices.field.is_none());
    });
    buttons.width(WIDTH);
    view.text(text::start(&shown.title, ROW_CHARACTERS - 4)).bold().height(ROW_HEIGHT);
    if shown.rows.is_empty() {
        view.text(&shown.no_fields).color(DIM).wrap(WIDTH);
        return;
    }

    // A refusal takes rows of its own, under its field.
    let refusal = match (&choices.typing, chosen) {
        (Some(Typing::Value { refusal, .. }), Some(_)) => lines(refusal),
        _ => Vec::new(),
    };
    let below = chosen.map_or(usize::MAX, |index| index + 1);
    let id = format!("fields {:?}", choices.subject.map(|it| std::mem::discriminant(&it)));
    let list =
        view.list(id, shown.rows.len() + refusal.len(), ROW_HEIGHT, |view, index| {
            match index.checked_sub(below) {
                Some(line) if line < refusal.len() => {
                    _ = view.text(&refusal[line]).color(FAULT).width(ROW_WIDTH)
                }
                Some(_) => row(model, &shown.rows[index - refusal.len()], view),
                None => row(model, &shown.rows[index], view),
            }
        });
    list.width(WIDTH).height(height);
}

fn row(Model { choices, .. }: &Model, field: &FieldRow, view: &mut PanelView) {
    let (path, is_chosen) = (&field.path, choices.field.as_ref() == Some(&field.path));
    let on_click = |action: fn(&mut Model, &Path)| {
        let path = path.clone();
        move |model: &mut Model| action(model, &path)
    };
    let depth = path.len().saturating_sub(1).min(DEEPEST_INDENT);
    let row = view.row(|view| {
        let indent = depth as f32 * INDENT;
        space(view).width(indent + if field.is_open.is_some() { 0.0 } else { OPENER_WIDTH });
        if let Some(is_open) = field.is_open {
            cell(view, (if is_open { "▾" } else { "▸" }, false), on_click(toggle))
                .width(OPENER_WIDTH)
                .color(DIM);
        }
        let (width, room) = match field.is_open {
            Some(true) => (ROW_WIDTH, ROW_CHARACTERS - 4),
            _ => (NAME_WIDTH, NAME_CHARACTERS),
        };
        let (name, width) = (text::start(&field.name, room - depth), width - indent - OPENER_WIDTH);
        let label = cell(view, (&name, is_chosen), on_click(choose)).width(width);
        if name != field.name {
            label.tooltip(&field.name);
        }
        match &choices.typing {
            _ if field.is_open == Some(true) => {}
            Some(Typing::Value { text, .. }) if is_chosen => {
                let editor = view.text_field(text, |scene, _, text| {
                    lock(&scene.model).choices.typing =
                        Some(Typing::Value { text, refusal: String::new() });
                });
                let editor =
                    editor.id("value").max_length(LONGEST_TYPED_TEXT).focus_first().padding(2.0);
                editor
                    .width(ROW_WIDTH - NAME_WIDTH)
                    .on_submit(|scene: &mut PanelScene, _| lock(&scene.model).submit());
            }
            _ => {
                _ = cell(view, (&field.value, false), on_click(begin_edit))
                    .width(ROW_WIDTH - NAME_WIDTH)
                    .color(VALUE)
            }
        }
    });
    row.gap(0.0);
}

fn toggle(Model { choices, .. }: &mut Model, path: &Path) {
    if !choices.toggled.remove(path) {
        choices.toggled.insert(path.clone());
    }
    choices.typing = None;
}

fn choose(Model { choices, .. }: &mut Model, path: &Path) {
    (choices.field, choices.typing) = (Some(path.clone()), None);
}

/// A value that is too long for a text field is opened instead.
fn begin_edit(model: &mut Model, path: &Path) {
    choose(model, path);
    match path::at(&model.shown.values, path).map(ToString::to_string) {
        Some(text) if text.len() <= LONGEST_TYPED_TEXT => {
            model.choices.typing = Some(Typing::Value { text, refusal: String::new() });
        }
        _ => toggle(model, path),
    }
}

/// Breaks text at its spaces into lines that fit a row.
fn lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| text::start(word, ROW_CHARACTERS)) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < ROW_CHARACTERS => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}

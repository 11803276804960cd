//! The three lists: the stack, the entities and the mail.

use greenroom_scenes::{EntityPage, Subject, api::Align};

use super::style::{
    DIM, PanelScene, PanelView, ROW_CHARACTERS, ROW_HEIGHT, ROW_WIDTH, WIDTH, button, cell, space,
};
use crate::{
    inspector::model::{Command, Model, Tab, Typing},
    sync::lock,
    text,
};

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 8;

pub(super) fn view(model: &Model, view: &mut PanelView, height: f32) {
    match model.choices.tab {
        Tab::Stack => stack(model, view, height),
        Tab::Entities => {
            search(model, view);
            entities(model, view, height - ROW_HEIGHT - 4.0);
        }
        Tab::Mail => mail(model, view, height),
    }
}

fn stack(Model { choices, shown, .. }: &Model, view: &mut PanelView, height: f32) {
    let list = view.list("stack", shown.scenes.len(), 2.0 * ROW_HEIGHT, |view, index| {
        let (scene, id) = (&shown.scenes[index], shown.scenes[index].id);
        let both = view.column(|view| {
            let row = view.row(|view| {
                let label = (&*text::start(scene.name, 20), choices.scene == Some(id));
                cell(view, label, move |model| model.choices.choose(id, Some(Subject::Scene)))
                    .bold();
                space(view).grow(1.0);
                view.text(text::start(&scene.policy, 28)).color(DIM);
            });
            row.width(ROW_WIDTH);
            view.text(text::start(&scene.state, ROW_CHARACTERS + 4)).color(DIM).offset(4.0, 0.0);
        });
        both.gap(1.0).align(Align::Left);
    });
    list.width(WIDTH).height(height);
}

fn search(Model { choices, shown, .. }: &Model, view: &mut PanelView) {
    let EntityPage { page, total, ref rows } = shown.entities;
    let row =
        view.row(|view| {
            if let Some(Typing::Search) = choices.typing {
                let field = view.text_field(&choices.query.search, |scene, _, text| {
                    let query = &mut lock(&scene.model).choices.query;
                    (query.search, query.page) = (text, 0);
                });
                field.placeholder("Name, component or #12").focus_first().width(170.0).on_submit(
                    |scene: &mut PanelScene, _| lock(&scene.model).choices.typing = None,
                );
            } else {
                let label =
                    if choices.query.search.is_empty() { "Search" } else { &choices.query.search };
                let label = text::start(label, 22);
                button(view, &label, |model| model.choices.typing = Some(Typing::Search))
                    .width(170.0)
                    .align(Align::Left);
            }
            space(view).grow(1.0);
            if total <= EntityPage::LENGTH {
                view.text(format!("{total} found")).color(DIM);
                return;
            }
            button(view, "<", move |model| model.choices.query.page = page - 1).disabled(page == 0);
            view.text(format!("{} of {}", page + 1, total.div_ceil(EntityPage::LENGTH))).color(DIM);
            let is_last = page * EntityPage::LENGTH + rows.len() == total;
            button(view, ">", move |model| model.choices.query.page = page + 1).disabled(is_last);
        });
    row.width(WIDTH).height(ROW_HEIGHT);
}

fn entities(Model { choices, shown, .. }: &Model, view: &mut PanelView, height: f32) {
    let (EntityPage { rows, page, .. }, Some(scene)) = (&shown.entities, choices.scene) else {
        return;
    };
    let chosen = rows.iter().position(|it| choices.subject == Some(Subject::Entity(it.entity)));
    // A list with a new id opens anew, at the chosen entity.
    let id = format!("entities {scene} {page} {} {}", choices.picks_made, choices.query.search);
    let list = view.list(id, rows.len(), ROW_HEIGHT, |view, index| {
        let (subject, depth) =
            (Subject::Entity(rows[index].entity), rows[index].depth.min(DEEPEST_INDENT));
        let (label, indent) =
            (text::start(&rows[index].label, ROW_CHARACTERS - 2 * depth), depth as f32 * INDENT);
        let row = view.row(|view| {
            space(view).width(indent);
            cell(view, (&label, chosen == Some(index)), move |model| {
                model.choices.choose(scene, Some(subject))
            })
            .width(ROW_WIDTH - indent);
        });
        row.gap(0.0);
    });
    list.width(WIDTH)
        .height(height)
        .start_at(chosen.unwrap_or(0).saturating_sub(2) as f32 * ROW_HEIGHT);
}

fn mail(Model { shown, .. }: &Model, view: &mut PanelView, height: f32) {
    if shown.letters.is_empty() {
        view.text("No mail since the inspector was first opened.")
            .color(DIM)
            .width(WIDTH)
            .height(height);
        return;
    }
    let list = view.list("mail", shown.letters.len(), 2.0 * ROW_HEIGHT, |view, index| {
        let (letter, frame) = (&shown.letters[index], shown.letters[index].frame);
        let more = if letter.left_out > 0 {
            format!(", and {} more", letter.left_out)
        } else {
            String::new()
        };
        let heading = format!("{frame}: {} → {}{more}", letter.from, letter.to);
        let both = view.column(|view| {
            let label = (&*text::start(&heading, ROW_CHARACTERS), frame == shown.timeline.number);
            cell(view, label, move |model| model.commands.push(Command::GoToNumber(frame)))
                .width(ROW_WIDTH)
                .tooltip(&letter.text);
            view.text(text::start(&letter.text, ROW_CHARACTERS)).color(DIM).offset(4.0, 0.0);
        });
        both.gap(1.0).align(Align::Left);
    });
    list.width(WIDTH).height(height);
}

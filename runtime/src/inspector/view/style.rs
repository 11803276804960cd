//! The panel's sizes and colours, and the widgets that its parts share.

use std::sync::{Arc, Mutex};

use greenroom_protocol::{Color, Theme};
use greenroom_scenes::api::{Align, View, Widget};
use serde::{Deserialize, Serialize};

use crate::{inspector::model::Model, sync::lock};

pub(super) const PADDING: f32 = 8.0;
/// The width of the side panel's contents.
pub(super) const WIDTH: f32 = 340.0;
/// A list's rows leave room for its scroll bar.
pub(super) const ROW_WIDTH: f32 = WIDTH - 18.0;
pub(super) const ROW_HEIGHT: f32 = 20.0;
/// About how many characters fit in a row.
pub(super) const ROW_CHARACTERS: usize = 46;

pub(super) const DIM: Color = Color::hex(0x9aa3c7);
pub(super) const CHOSEN: Color = Color::hex(0x1f6f7c);
pub(super) const FAULT: Color = Color::hex(0xff8a80);
pub(super) const VALUE: Color = Color::hex(0xffd98a);

#[derive(Serialize, Deserialize)]
pub(crate) struct PanelScene {
    #[serde(skip)]
    pub(crate) model: Arc<Mutex<Model>>,
}

pub(super) type PanelView = View<PanelScene>;

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    (theme.text_size, theme.gap, theme.margin) = (12.0, 4.0, 0.0);
    theme.panel.a = 1.0;
    (theme.panel_padding, theme.panel_radius) = (PADDING, 0.0);
    (theme.control_padding, theme.control_radius) = (3.0, 4.0);
    theme
}

/// Only text fields take the keyboard, so that the game can be played with the panel open.
pub(super) fn button<'a>(
    view: &'a mut PanelView,
    label: &str,
    on_click: impl Fn(&mut Model) + Send + 'static,
) -> Widget<'a> {
    view.button(label, move |scene, _| on_click(&mut lock(&scene.model))).mouse_only()
}

/// A button that stays lit while what it chooses is chosen.
pub(super) fn option<'a>(
    view: &'a mut PanelView,
    (label, is_chosen): (&str, bool),
    on_click: impl Fn(&mut Model) + Send + 'static,
) -> Widget<'a> {
    let button = button(view, label, on_click);
    if is_chosen { button.background(CHOSEN) } else { button }
}

/// A button that looks like text in a list.
pub(super) fn cell<'a>(
    view: &'a mut PanelView,
    (label, is_chosen): (&str, bool),
    on_click: impl Fn(&mut Model) + Send + 'static,
) -> Widget<'a> {
    let background = if is_chosen { CHOSEN } else { Color::BLACK.alpha(0.0) };
    button(view, label, on_click).background(background).padding(2.0).align(Align::Left)
}

pub(super) fn space(view: &mut PanelView) -> Widget<'_> {
    view.row(|_| {})
}

//! The `View` that a scene declares into.

use std::{any::TypeId, collections::BTreeSet, marker::PhantomData, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{Color, Settings, Theme, TouchBinding};

use super::{
    Anchor, Widget,
    handler::Handler,
    node::{Image, Kind, Node, Place, PlayerHud},
    state::Scrolling,
    style::handle,
};
use crate::{
    assets::Texture,
    cx::Cx,
    looks::{ImmediateShape, RichText, Shape, Sprite},
    outbox::Outbox,
    world::Transform,
};

/// Where a scene declares its UI and extra shapes. Widgets outside any panel go to the top left.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Counter(u32);
///
/// impl Scene for Counter {
///     const NAME: &str = "counter";
///
///     fn view(&self, _: &Cx, view: &mut View<Self>) {
///         view.panel(Anchor::Center, |view| {
///             view.text(self.0.to_string()).size(32.0);
///             view.button("More", |counter, _| counter.0 += 1);
///         });
///     }
/// }
///
/// let mut game = Game::new("count").headless(Counter(0)).await?;
/// game.click("More").await?;
/// assert_eq!(game.texts(), ["1", "More"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct View<S> {
    pub(super) declared: Declared,
    pub(super) outbox: Outbox,
    pub(super) has_touch_controls: bool,
    pub(super) theme: Arc<Theme>,
    pub(super) scrolling: Scrolling,
    pub(super) screen: Vec2,
    settings: Arc<Settings>,
    /// The index of the container that is being filled.
    open_container: Option<usize>,
    /// The index of the implicit column that holds the widgets declared outside any container.
    implicit_column: Option<usize>,
    scene: PhantomData<fn(S)>,
}

/// What one `view` declared.
#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) widgets: DeclaredWidgets,
    pub(crate) shapes: Vec<ImmediateShape>,
    pub(crate) backdrop: Option<Color>,
}

#[derive(Default)]
pub(crate) struct DeclaredWidgets {
    pub(super) nodes: Vec<Node>,
    pub(super) handlers: Vec<Handler>,
    /// Whether the theme asked for the focus to move by direction.
    pub(super) focus_by_direction: bool,
    pub(super) keeps_menu_keys: bool,
}

impl DeclaredWidgets {
    /// Removes the on-screen sticks and buttons, and each container that held nothing else.
    fn remove_touch_controls(&mut self) {
        // A leaf is None until it is visited. A container is Some(true) while all of its children
        // that have been visited are removed.
        let mut is_removed = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let goes = *is_removed[index].get_or_insert(node.touch_binding().is_some());
            if let Some(parent) = node.parent() {
                *is_removed[parent].get_or_insert(true) &= goes;
            }
        }
        self.handlers.retain(|handler| is_removed[handler.node] != Some(true));
        let mut new_indices = Vec::with_capacity(self.nodes.len());
        for (mut node, is_removed) in std::mem::take(&mut self.nodes).into_iter().zip(is_removed) {
            new_indices.push(self.nodes.len());
            if let Place::Inside(parent) = &mut node.place {
                *parent = new_indices[*parent];
            }
            self.nodes.extend((is_removed != Some(true)).then_some(node));
        }
        self.handlers.iter_mut().for_each(|handler| handler.node = new_indices[handler.node]);
    }
}

impl<S: 'static> View<S> {
    /// A label. It wraps where it would be wider than its container or the screen allows. It is never
    /// read as markup.
    pub fn text(&mut self, text: impl Into<String>) -> Widget<'_> {
        let index = self.leaf(Kind::Text, Some(text.into()));
        self.widget(index)
    }

    /// A label with markup.
    #[track_caller]
    pub fn rich_text(&mut self, text: &RichText) -> Widget<'_> {
        let mut problem = None;
        let (text, spans) = text.parse(|why| problem = Some(format!("a view has text {why}")));
        self.outbox.is_fine(problem);
        let index = self.leaf(Kind::Text, Some(text));
        self.declared.widgets.nodes[index].extras_mut().spans = spans;
        self.widget(index)
    }

    /// The texture at this path in the asset folder. It starts to load when it is first shown.
    pub fn texture(&self, path: &str) -> Texture {
        handle(path)
    }

    /// A sprite, with its cell, flips, tint and size. A width or a height scales it, as for an image.
    pub fn sprite(&mut self, sprite: Sprite) -> Widget<'_> {
        let index = self.leaf(Kind::Sprite(Box::new(sprite)), None);
        self.widget(index)
    }

    /// A texture, at its own size. Given only a width or a height, it keeps its proportions.
    pub fn image(&mut self, texture: &Texture) -> Widget<'_> {
        let image = Image { texture: texture.clone(), source: None, filter: self.settings.filter };
        let index = self.leaf(Kind::Image(image), None);
        self.widget(index)
    }

    /// A bar that is empty at 0 or less and full at 1 or more.
    #[track_caller]
    pub fn progress(&mut self, share: f32) -> Widget<'_> {
        if share.is_nan() {
            self.outbox.misuse("a progress bar's share is NaN. Give a number from 0 to 1.");
        }
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let index = self.leaf(Kind::Progress(share), None);
        self.widget(index)
    }

    /// The theme, to read or to change: `view.theme().accent = Color::GOLD`.
    ///
    /// A change holds for what is declared after it, up to the end of the container it is made in.
    pub fn theme(&mut self) -> &mut Theme {
        Arc::make_mut(&mut self.theme)
    }

    /// Hides the keys and gamepad buttons that work this view's controls from `cx.input`, so that
    /// moving through a menu does not also move the hero.
    pub fn keep_menu_keys(&mut self) {
        self.declared.widgets.keeps_menu_keys = true;
    }

    /// Fills the screen under everything that this scene draws. A translucent colour dims the
    /// scenes below.
    pub fn backdrop(&mut self, color: Color) {
        self.declared.backdrop = Some(color);
    }

    /// Draws a shape in the world for this frame, sorted by z among the entities.
    pub fn shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.shapes.push(ImmediateShape { transform, shape, on_screen: false });
    }

    /// Draws a shape on the screen for this frame, over the world and under the widgets.
    pub fn screen_shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.shapes.push(ImmediateShape { transform, shape, on_screen: true });
    }

    /// Declares a player's own HUD. Its widgets are anchored in that player's part of the screen, as
    /// [`Cameras::add_for_player`](crate::api::Cameras::add_for_player) splits it. In an online match
    /// only their machine shows them, and a control among them is a fault.
    #[track_caller]
    pub fn for_player(&mut self, player: usize, contents: impl FnOnce(&mut Self)) {
        if !self.outbox.is_fine(self.settings.unknown_player(player)) {
            return;
        }
        let first = self.declared.widgets.nodes.len();
        let outer = (self.open_container.take(), self.implicit_column.take(), self.theme.clone());
        contents(self);
        (self.open_container, self.implicit_column, self.theme) = outer;
        let viewport = self.settings.viewport_of(player, self.screen);
        let hud = PlayerHud { viewport, only_for: self.settings.is_match().then_some(player) };
        for node in &mut self.declared.widgets.nodes[first..] {
            node.extras_mut().hud = Some(hud);
            let remedy = "Put it in a menu, with `cx.players.open_menu`.";
            node.style.disabled |= node.is_control()
                && !self
                    .outbox
                    .is_outside_match("have a control that only one player sees", remedy);
        }
    }

    /// Runs a scene's `view`, and returns what it declared.
    pub(crate) fn collect(cx: &Cx, scrolling: Scrolling, view: impl FnOnce(&mut Self)) -> Declared {
        let mut collecting = View::begin(cx, scrolling).for_scene();
        view(&mut collecting);
        collecting.for_scene::<()>().finish(cx)
    }

    fn for_scene<T>(self) -> View<T> {
        let Self {
            declared,
            outbox,
            has_touch_controls,
            theme,
            scrolling,
            screen,
            settings,
            open_container,
            implicit_column,
            scene: _,
        } = self;
        View {
            declared,
            outbox,
            has_touch_controls,
            theme,
            scrolling,
            screen,
            settings,
            open_container,
            implicit_column,
            scene: PhantomData,
        }
    }
}

/// What does not depend on the scene's type, so that a game does not compile it for each scene.
impl View<()> {
    fn begin(cx: &Cx, scrolling: Scrolling) -> Self {
        Self {
            declared: Declared::default(),
            outbox: cx.outbox.clone(),
            has_touch_controls: false,
            theme: cx.settings.theme.clone(),
            scrolling,
            screen: cx.camera.screen().size(),
            settings: cx.settings.clone(),
            open_container: None,
            implicit_column: None,
            scene: PhantomData,
        }
    }

    fn finish(mut self, cx: &Cx) -> Declared {
        // A container is styled after its contents are declared, so only now can they inherit its
        // `disabled`.
        let nodes = &mut self.declared.widgets.nodes;
        for index in 0..nodes.len() {
            let inherited = nodes[index].parent().is_some_and(|it| nodes[it].style.disabled);
            nodes[index].style.disabled |= inherited;
        }
        self.check_ids();
        if self.has_touch_controls {
            // Hidden controls are checked too, so that a mistake shows without a touch screen.
            self.check_touch_actions();
            if !cx.game.uses_touch() {
                self.declared.widgets.remove_touch_controls();
            }
        }
        self.declared
    }

    fn check_touch_actions(&self) {
        for node in &self.declared.widgets.nodes {
            let buttons = node.touch_binding().into_iter().flat_map(TouchBinding::buttons);
            for message in buttons.filter_map(|button| self.settings.unknown_action(button)) {
                let which = node.label.as_ref().map_or("a touch stick".into(), |label| {
                    format!("the touch button \"{label}\"")
                });
                self.outbox.misuse(format!("{which} cannot work: {message}"));
            }
        }
    }

    fn check_ids(&self) {
        let mut seen = BTreeSet::new();
        let mut keys = self.declared.widgets.nodes.iter().filter_map(|node| node.key.as_deref());
        if let Some(key) = keys.find(|&key| !seen.insert(key)) {
            self.outbox.misuse(format!(
                "two controls have the id \"{key}\". Give each control, slot and scroll area of a view \
                 its own."
            ));
        }
    }
}

impl<S: 'static> View<S> {
    pub(super) fn leaf(&mut self, kind: Kind, label: Option<String>) -> usize {
        let place = self.next_place();
        self.add(Node::new(kind, label, place, &self.theme))
    }

    pub(super) fn container(&mut self, kind: Kind, contents: impl FnOnce(&mut Self)) -> usize {
        let place = self.next_place();
        self.fill(Node::new(kind, None, place, &self.theme), contents)
    }

    /// Adds a container, and declares its contents. Returns its index.
    pub(super) fn fill(&mut self, container: Node, contents: impl FnOnce(&mut Self)) -> usize {
        let index = self.add(container);
        let outer = (self.open_container.replace(index), self.theme.clone());
        contents(self);
        (self.open_container, self.theme) = outer;
        index
    }

    pub(super) fn widget(&mut self, index: usize) -> Widget<'_> {
        let DeclaredWidgets { nodes, handlers, .. } = &mut self.declared.widgets;
        let (theme, outbox, scene_type) = (&*self.theme, &self.outbox, TypeId::of::<S>());
        Widget {
            node: &mut nodes[index],
            index,
            handlers: handlers.into(),
            theme,
            outbox,
            scene_type,
        }
    }

    /// The place of the next widget. This adds the implicit column when it is first needed.
    fn next_place(&mut self) -> Place {
        let place = Place::Screen(Anchor::TopLeft);
        if self.open_container.is_none() && self.implicit_column.is_none() {
            self.implicit_column =
                Some(self.add(Node::new(Kind::Column, None, place, &self.theme)));
        }
        self.open_container.or(self.implicit_column).map_or(place, Place::Inside)
    }

    fn add(&mut self, node: Node) -> usize {
        let widgets = &mut self.declared.widgets;
        widgets.focus_by_direction |= self.theme.focus_by_direction;
        widgets.nodes.push(node);
        widgets.nodes.len() - 1
    }
}

//! The viewer's one scene. A drag or the arrows pan, and the wheel zooms.

use greenroom::{MapObject, MapOpened, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

const PAN_SPEED: f32 = 600.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Viewer {
    path: String,
    is_map: bool,
    level: Option<String>,
    pub(super) frame: Option<u32>,
    /// Set for an export, which shows the map alone on this colour.
    pub(super) backdrop: Option<Color>,
    pub(super) texture: Option<Texture>,
    /// What the map or the sprite covers, once it has loaded.
    pub(super) bounds: Option<Rect>,
    pub(super) rows: Vec<(String, Row)>,
    last_pointer: Option<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Row {
    Object(Vec2),
    Tag(String),
}

impl Viewer {
    pub(crate) fn new(path: &str, is_map: bool, level: Option<String>, frame: Option<u32>) -> Self {
        Self { path: path.into(), is_map, level, frame, ..Self::default() }
    }

    fn show(&mut self, cx: &mut Cx, bounds: Rect) {
        self.bounds = Some(bounds);
        cx.camera.set_position(bounds.center());
        if self.backdrop.is_none() {
            cx.camera.set_zoom((cx.game.size() / bounds.size().max(Vec2::ONE)).min_element() * 0.9);
        }
    }

    fn list_map(&mut self, cx: &mut Cx, map: Entity, _: &MapOpened) {
        for entity in cx.world.children(map) {
            let (Some(object), Some(at)) =
                (cx.world.get::<MapObject>(entity), cx.world.get::<Transform>(entity))
            else {
                continue;
            };
            let name = cx.world.get::<Name>(entity).map_or("", Name::as_str);
            let label = format!("{} {name} ({:.8})", object.class, object.id);
            self.rows.push((label.trim().replace("  ", " "), Row::Object(at.pos)));
        }
        let bounds = cx.world.get::<TileMap>(map).and_then(TileMap::bounds);
        self.show(cx, bounds.unwrap_or_default());
    }

    fn list_sheet(&mut self, cx: &mut Cx, _: &AssetLoaded) {
        let Some((texture, size)) =
            self.texture.clone().and_then(|it| Some((it.clone(), cx.assets.size(&it)?)))
        else {
            return;
        };
        let sprite = cx.world.spawn((Sprite::new(texture.clone()).cell(self.frame.unwrap_or(0)),));
        if let Some(sheet) = cx.assets.sheet(&texture) {
            let tags = sheet.tags.iter().map(|it| {
                (format!("{} ({} to {})", it.name, it.first, it.last), Row::Tag(it.name.clone()))
            });
            self.rows = tags.collect();
            if self.frame.is_none() {
                cx.animate(sprite, Animation::all_frames());
            }
        }
        self.show(cx, Rect::around(Vec2::ZERO, size));
    }

    fn choose(&self, cx: &mut Cx, row: usize) {
        match (&self.rows[row].1, cx.world.single::<Sprite>()) {
            (&Row::Object(at), _) => cx.camera.set_position(at),
            (Row::Tag(name), Some(sprite)) => cx.world.insert(sprite, Animation::tag(name)),
            (Row::Tag(_), None) => {}
        }
    }
}

impl Scene for Viewer {
    const NAME: &str = "viewer";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(Self::list_map);
        wire.on(Self::list_sheet);
    }

    fn enter(&mut self, cx: &mut Cx) {
        if self.is_map {
            let map = TileMap::new(cx.assets.map(&self.path)).parallax(self.backdrop.is_none());
            cx.world.spawn((self.level.iter().fold(map, |map, level| map.level(level)),));
        } else {
            self.texture = Some(cx.assets.texture(&self.path));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        let pointer = cx.input.pointer().filter(|_| cx.input.is_down(Mouse::Left));
        let dragged = std::mem::replace(&mut self.last_pointer, pointer).zip(pointer);
        let keys = vec2(cx.input.axis(Key::Left, Key::Right), cx.input.axis(Key::Up, Key::Down));
        let by = dragged.map_or(keys * PAN_SPEED * cx.time.dt(), |(from, to)| from - to);
        cx.camera.set_position(cx.camera.position() + by / cx.camera.zoom());
        let factor = 1.0 + cx.input.wheel().y.clamp(-4.0, 4.0) * 0.15;
        cx.camera.set_zoom((cx.camera.zoom() * factor).clamp(0.001, 1000.0));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.backdrop(self.backdrop.unwrap_or(Color::hex(0x40444c)));
        if self.backdrop.is_none() && !self.rows.is_empty() {
            view.panel(Anchor::TopLeft, |view| {
                let list = view.list("rows", self.rows.len(), 28.0, |view, row| {
                    let button =
                        view.button(&self.rows[row].0, move |viewer, cx| viewer.choose(cx, row));
                    button.size(12.0).padding(4.0).mouse_only();
                });
                list.mouse_only();
            });
        }
    }
}

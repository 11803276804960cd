//! Finds the style of each item: its entity's blend mode, flash, material and way of taking light.

use std::hash::{Hash, Hasher};

use greenroom_protocol::{
    Color,
    draw::{Argument, DrawMaterial, DrawStyle, ParameterKind, Shading, TextureRegion},
};
use hecs::{Entity, Or, Query, Satisfies, With};
use rustc_hash::FxHashMap;

use super::{context::DrawContext, draw_cache::StyleLists, placement::placement_of};
use crate::{
    looks::{Blend, Flash, Glow, Material, MaterialValue, ScreenEffect, Unlit},
    map::TileMap,
    world::{Transform, World},
};

type HasStyle<'a> = Or<Or<Or<&'a Blend, &'a Flash>, Or<&'a Glow, &'a Unlit>>, &'a Material>;
type StyleQuery<'a> = (
    Option<&'a Blend>,
    Option<&'a Flash>,
    Option<&'a Glow>,
    Satisfies<&'a Unlit>,
    Option<&'a Material>,
);

/// The index of the style of an item that is drawn plainly.
const PLAIN: u32 = u32::MAX;
/// The index of the components of an entity that has none.
const NO_COMPONENTS: u32 = 0;

/// Whether anything in the world may be drawn with a style, light aside.
pub(super) fn may_have_styles(world: &World) -> bool {
    world.may_contain::<Blend>()
        || world.may_contain::<Flash>()
        || world.may_contain::<Glow>()
        || world.may_contain::<Material>()
        || world.may_contain::<TileMap>() && world.iter::<&TileMap>().any(|it| it.1.has_materials())
}

/// An entity's components that make its style.
#[derive(Clone, Copy, Default, PartialEq)]
struct Components<'a> {
    blend: Blend,
    /// The bits of each colour, so that they can be hashed.
    flash: [u32; 4],
    glow: [u32; 4],
    is_unlit: bool,
    material: Option<&'a Material>,
}

impl<'a> Components<'a> {
    #[inline(never)]
    fn of(cx: &DrawContext<'_>, entity: Entity, row: <StyleQuery<'a> as Query>::Item<'a>) -> Self {
        let (blend, flash, glow, is_unlit, material) = row;
        let bits = |Color { r, g, b, a }: Color| {
            if !(r + g + b + a).is_finite() {
                let problem =
                    "has a `Flash` or a `Glow` that is NaN or infinite. Give finite numbers.";
                cx.world.report(entity, problem);
            } else if a > 0.0 {
                return [r, g, b, a].map(f32::to_bits);
            }
            [0; 4]
        };
        Self {
            blend: blend.copied().unwrap_or_default(),
            flash: flash.map_or([0; 4], |it| bits(it.0)),
            glow: glow.map_or([0; 4], |it| bits(it.0)),
            is_unlit,
            material: checked(cx, entity, material),
        }
    }
}

/// Materials with a NaN are left out before they get here.
impl Eq for Components<'_> {}

impl Hash for Components<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.blend, self.flash, self.glow, self.is_unlit).hash(state);
        self.material.iter().for_each(|material| material.hash_values(state));
    }
}

pub(super) struct StyleTable<'a> {
    cx: &'a DrawContext<'a>,
    lists: &'a mut StyleLists,
    is_lit: bool,
    /// Each set of components, with its style in the world and its style in screen space. A style is
    /// made when an item first needs it.
    distinct: Vec<(Components<'a>, [Option<u32>; 2])>,
    indices: FxHashMap<Components<'a>, u32>,
    /// The components of the map layer that is being painted, if it has a material.
    of_layer: Option<u32>,
    styles: Vec<DrawStyle>,
}

impl<'a> StyleTable<'a> {
    pub(super) fn new(cx: &'a DrawContext<'a>, lists: &'a mut StyleLists, is_lit: bool) -> Self {
        lists.of_entities.clear();
        lists.of_items.clear();
        let (distinct, indices, styles) = Default::default();
        let mut table = Self { cx, lists, is_lit, distinct, indices, of_layer: None, styles };
        table.index_of(Components::default());
        // Neighbours in a table mostly have the same components, which is quick to see.
        let (mut last, mut index) = (None, NO_COMPONENTS);
        for (entity, row) in cx.world.iter::<With<StyleQuery, HasStyle>>() {
            let (blend, flash, glow, is_unlit, material) = row;
            let key = Some((blend, flash, glow, is_unlit, material.map(Material::address)));
            if key != last {
                (last, index) = (key, table.index_of(Components::of(cx, entity, row)));
            }
            let (of_entities, id) = (&mut table.lists.of_entities, entity.id() as usize);
            if of_entities.len() <= id {
                of_entities.resize((id + 1).next_power_of_two(), NO_COMPONENTS);
            }
            of_entities[id] = index;
        }
        table
    }

    /// Until the next call, items have this material in place of their entity's.
    pub(super) fn set_layer(&mut self, layer: Option<(Entity, &'a Material)>) {
        self.of_layer = layer.map(|(map, material)| {
            let of_map = self.distinct[self.components_of(Some(map)) as usize].0;
            self.index_of(Components { material: checked(self.cx, map, Some(material)), ..of_map })
        });
    }

    /// Notes the style of the picture's next item.
    #[inline(always)]
    pub(super) fn add_item(&mut self, entity: Option<Entity>, is_on_screen: bool) {
        let index = self.of_layer.unwrap_or_else(|| self.components_of(entity)) as usize;
        let known = self.distinct[index].1[usize::from(is_on_screen)];
        let style = known.unwrap_or_else(|| self.add_style(index, is_on_screen));
        self.lists.of_items.push(style);
    }

    /// `order` is that of the picture, which has all its items.
    pub(super) fn finish(self, order: &[u32]) -> Shading {
        let (of_items, mut runs) =
            (&self.lists.of_items, Vec::<(std::ops::Range<usize>, usize)>::new());
        let mut extend = |depths: std::ops::Range<usize>, style: u32| match runs.last_mut() {
            _ if style == PLAIN => {}
            Some((run, own)) if run.end == depths.start && *own == style as usize => {
                run.end = depths.end
            }
            _ => runs.push((depths, style as usize)),
        };
        match of_items[..] {
            [first, ..] if of_items.iter().all(|&it| it == first) => {
                extend(0..of_items.len(), first)
            }
            _ => (0..of_items.len()).for_each(|depth| {
                extend(
                    depth..depth + 1,
                    of_items[order.get(depth).map_or(depth, |&it| it as usize)],
                );
            }),
        }
        Shading { styles: self.styles, runs, ..Shading::default() }
    }

    #[inline(always)]
    fn components_of(&self, entity: Option<Entity>) -> u32 {
        let index = entity.and_then(|it| self.lists.of_entities.get(it.id() as usize));
        index.copied().unwrap_or(NO_COMPONENTS)
    }

    fn index_of(&mut self, components: Components<'a>) -> u32 {
        *self.indices.entry(components).or_insert_with(|| {
            self.distinct.push((components, [None; 2]));
            last_index(&self.distinct)
        })
    }

    #[cold]
    fn add_style(&mut self, index: usize, is_on_screen: bool) -> u32 {
        let Components { blend, flash, glow, is_unlit, material } = self.distinct[index].0;
        let [flash, glow] = [flash, glow].map(|bits| {
            let [r, g, b, a] = bits.map(f32::from_bits);
            Color { r, g, b, a }
        });
        let (material, is_lit) = (
            material.and_then(|it| resolve(self.cx, it)),
            self.is_lit && !is_unlit && !is_on_screen,
        );
        let style = DrawStyle { material, is_lit, glow, flash, blend };
        let found = if style == DrawStyle::PLAIN {
            PLAIN
        } else {
            self.styles.push(style);
            last_index(&self.styles)
        };
        *self.distinct[index].1[usize::from(is_on_screen)].insert(found)
    }
}

/// Leaves out a material with a number that is not finite, which is a fault.
fn checked<'a>(
    cx: &DrawContext<'_>,
    entity: Entity,
    material: Option<&'a Material>,
) -> Option<&'a Material> {
    if material?.is_finite() {
        return material;
    }
    cx.world.report(
        entity,
        "has a `Material` with a value that is NaN or infinite. Give finite numbers.",
    );
    None
}

fn last_index<T>(list: &[T]) -> u32 {
    u32::try_from(list.len() - 1).unwrap_or(PLAIN)
}

/// The material as the renderer takes it. `None` if its shader is loading or does not compile.
fn resolve(cx: &DrawContext<'_>, material: &Material) -> Option<DrawMaterial> {
    let mut drawn = cx.assets.shader_file(material.shader()).and_then(DrawMaterial::new);
    for (name, value) in material.values() {
        // Looking a texture up can start its load, which must not depend on the shader compiling.
        let texture =
            if let MaterialValue::Texture(it) = value { cx.assets.bitmap(it) } else { None };
        let Some(drawn) = &mut drawn else { continue };
        let numbers = |x, y| Some(Argument::Numbers([x, y, 0.0, 0.0]));
        let outcome = match value {
            MaterialValue::Number(it) => drawn.set(name, &[ParameterKind::F32], numbers(*it, 0.0)),
            MaterialValue::Vector(it) => {
                drawn.set(name, &[ParameterKind::Vec2], numbers(it.x, it.y))
            }
            MaterialValue::Color(it) => drawn.set_color(name, *it),
            MaterialValue::Texture(_) => {
                let region = texture.map(|(it, _)| TextureRegion {
                    bitmap: it.clone(),
                    source: it.whole(),
                    filter: cx.filter,
                });
                drawn.set(name, &[ParameterKind::Texture], region.map(Argument::Texture))
            }
        };
        outcome.unwrap_or_else(|problem| drawn.shader.warn(&problem));
    }
    #[expect(clippy::cast_possible_truncation, reason = "shaders have no wider numbers")]
    let time = cx.elapsed.secs() as f32;
    drawn.map(|it| DrawMaterial { time, to_world: cx.world_to_screen().inverse(), ..it })
}

/// The scene's functions over finished pictures, in the order of their z and then of their age.
pub(crate) fn screen_effects(cx: &DrawContext<'_>) -> Vec<(ScreenEffect, DrawMaterial)> {
    if !cx.world.may_contain::<ScreenEffect>() {
        return Vec::new();
    }
    let mut all = Vec::new();
    for (entity, (&scope, material)) in cx.world.iter::<(&ScreenEffect, Option<&Material>)>() {
        let Some(material) = material else {
            cx.world.report(entity, "has a `ScreenEffect` and no `Material`. Give it one.");
            continue;
        };
        if let Some(placed) = placement_of(cx.world, cx.physics, entity).filter(|it| !it.hidden) {
            let Transform { z, .. } = placed.transform;
            all.extend(
                checked(cx, entity, Some(material))
                    .and_then(|it| resolve(cx, it))
                    .map(|it| (z, cx.world.spawn_order(entity), scope, it)),
            );
        }
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    all.into_iter().map(|(_, _, scope, material)| (scope, material)).collect()
}

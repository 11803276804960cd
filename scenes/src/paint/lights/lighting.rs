//! Finds the lights that reach the screen, and for each the edges that cast its shadows.

use std::f32::consts::PI;

use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{DrawLight, Lighting},
};

use super::{
    occluders::{Occluder, occluders},
    outline::Edge,
};
use crate::{
    looks::Light,
    paint::{
        context::DrawContext,
        placement::{PlacementQuery, Placer},
    },
};

/// `None` if the world is to be drawn in its own colours.
pub(crate) fn lighting(cx: &DrawContext<'_>) -> Option<Lighting> {
    let Color { r, g, b, .. } = cx.ambient;
    let ambient = if (r + g + b).is_finite() { cx.ambient } else { Color::WHITE };
    let shown = if cx.world.may_contain::<Light>() { shown_lights(cx) } else { Vec::new() };
    if shown.is_empty() && ambient == Color::WHITE {
        return None;
    }
    let casting = Vec::from_iter(
        shown.iter().filter(|(_, has_shadows)| *has_shadows).map(|(light, _)| bounds(light)),
    );
    let (occluders, mut edges) = (occluders(cx, &casting), Vec::new());
    let lights = shown.into_iter().map(|(mut light, has_shadows)| {
        if has_shadows {
            add_edges(&mut light, &occluders, &mut edges);
        }
        light
    });
    let lights = lights.collect();
    Some(Lighting { ambient, lights, edges })
}

fn bounds(light: &DrawLight) -> Rect {
    Rect { min: light.center - light.radius, max: light.center + light.radius }
}

/// Each comes with whether it casts shadows.
fn shown_lights(cx: &DrawContext<'_>) -> Vec<(DrawLight, bool)> {
    let mut placer = Placer::new(cx.world, cx.physics, &cx.draw_cache.ancestors);
    let (camera, screen, mut shown) = (cx.world_to_screen(), cx.cull_rect(), Vec::new());
    for (entity, (light, row)) in cx.world.iter::<(&Light, PlacementQuery)>() {
        let placement = placer.place(entity, row);
        let at = placement.transform.affine();
        if !(light.is_valid() && at.is_finite() && placement.opacity.is_finite()) {
            let problem = "has a `Light` with a number that is negative, NaN or infinite, and \
                           gives no light. Give finite numbers, 0 or more.";
            cx.world.report(entity, problem);
            continue;
        }
        let at = if placement.on_screen { at } else { camera * at };
        let scale = at.x_axis.length().max(at.y_axis.length());
        let strength = light.intensity * light.color.a * placement.opacity;
        let drawn = DrawLight {
            center: at.translation,
            radius: light.radius * scale,
            color: [light.color.r, light.color.g, light.color.b].map(|it| it * strength),
            direction: at.x_axis.normalize_or(Vec2::X),
            half_angle: (light.angle / 2.0).min(PI),
            source_radius: light.shadows.unwrap_or(0.0).min(light.radius) * scale,
            enclosing_solids: 0,
            edges: 0..0,
        };
        let shines = strength > 0.0 && drawn.radius > 0.0 && drawn.radius.is_finite();
        if shines && !placement.hidden && bounds(&drawn).overlaps(screen) {
            shown.push((drawn, light.shadows.is_some()));
        }
    }
    shown
}

/// Gives the light the edges through which it leaves a solid.
///
/// A light inside a solid, such as a torch on a wall, shines out of that one.
fn add_edges(light: &mut DrawLight, occluders: &[Occluder], edges: &mut Vec<Edge>) {
    let (first, area) = (edges.len(), bounds(light));
    for occluder in occluders.iter().filter(|it| it.bounds.overlaps(area)) {
        // The squared distance to the nearest edge, and how far inside its line the light is.
        let mut nearest = (f32::INFINITY, 0.0f32);
        for (_, part) in occluder.parts.iter().filter(|it| it.0.overlaps(area)) {
            for edge in part {
                let offset = light.center - edge.start;
                let (along, inside) = (offset.dot(edge.direction), edge.direction.perp_dot(offset));
                let past = along - along.min(edge.length).max(0.0);
                let squared = past * past + inside * inside;
                if squared >= light.radius * light.radius {
                    continue;
                }
                // Two edges are as near as their shared corner, and the one that faces the light decides.
                let is_tie = (squared - nearest.0).abs() <= squared * 1e-4;
                let is_nearer =
                    if is_tie { inside.abs() > nearest.1.abs() } else { squared < nearest.0 };
                if is_nearer {
                    nearest = (squared, inside);
                }
                if inside > -light.source_radius {
                    edges.push([edge.start, edge.end]);
                }
            }
        }
        if nearest.0.is_finite() && nearest.1 >= 0.0 {
            light.enclosing_solids = light.enclosing_solids.saturating_add(1);
            light.source_radius = light.source_radius.min(nearest.0.sqrt());
        }
    }
    light.edges = first..edges.len();
}

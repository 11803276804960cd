//! Finds the lights that reach the screen, and for each the edges that cast its shadows.

use std::{f32::consts::PI, hint::select_unpredictable};

use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{DrawLight, Lighting},
};

use super::occluders::{Occluder, occluders};
use crate::{
    looks::Light,
    paint::{context::DrawContext, placement::PlacementQuery},
};

/// Two edges are equally near to a point beyond their shared corner. With this, the one that faces
/// the point counts as nearer, and only that one tells which side of the outline the point is on.
const CORNER_BIAS: f32 = 1.001;

const USUAL_EDGES_OF_A_LIGHT: usize = 24;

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
    let (occluders, mut edges) =
        (occluders(cx, &casting), Vec::with_capacity(USUAL_EDGES_OF_A_LIGHT * casting.len()));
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
    let mut placer = cx.placer();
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
fn add_edges(light: &mut DrawLight, occluders: &[Occluder], edges: &mut Vec<[f32; 4]>) {
    let (first, area) = (edges.len(), bounds(light));
    let (center, reach, behind) = (light.center, light.radius * light.radius, -light.source_radius);
    for occluder in occluders.iter().filter(|it| it.bounds.overlaps(area)) {
        // The squared distance to the nearest edge, and how far inside its line the light is.
        let (mut nearest, mut depth) = (reach, -1.0);
        for (_, part) in occluder.parts.iter().filter(|it| it.0.overlaps(area)) {
            // Each edge is written, and counted only if it is wanted. A branch would be mispredicted.
            let mut count = edges.len();
            edges.resize(count + part.len(), [0.0; 4]);
            for edge in part {
                let offset = center - edge.start;
                let (along, inside) = (offset.dot(edge.direction), edge.direction.perp_dot(offset));
                let past_end = ((along - edge.length / 2.0).abs() - edge.length / 2.0).max(0.0);
                let squared = past_end * past_end * CORNER_BIAS + inside * inside;
                depth = select_unpredictable(squared < nearest, inside, depth);
                nearest = select_unpredictable(squared < nearest, squared, nearest);
                edges[count] = [edge.start.x, edge.start.y, edge.end.x, edge.end.y];
                count += usize::from((squared < reach) & (inside > behind));
            }
            edges.truncate(count);
        }
        if depth >= 0.0 {
            light.enclosing_solids = light.enclosing_solids.saturating_add(1);
            light.source_radius = light.source_radius.min(nearest.sqrt());
        }
    }
    light.edges = first..edges.len();
}

//! Paints a nine-slice picture.

use glam::vec2;
use greenroom_protocol::{
    Color, Rect, Skin,
    draw::{Figure, TextureRegion},
};

use super::canvas::Canvas;
use crate::ui::style::handle;

/// Returns false, having painted nothing, while the image loads or if it cannot be used.
pub(super) fn paint(skin: &Skin, rect: Rect, canvas: &mut Canvas<'_>) -> bool {
    let cx = canvas.cx;
    let Some((bitmap, false)) = cx.assets.bitmap(&handle(&skin.path)) else { return false };
    let whole = bitmap.whole();
    let Skin { path, border, scale, .. } = skin;
    let source = skin.source.unwrap_or(whole);
    let has_a_middle = *border >= 0.0 && 2.0 * border < source.size().min_element();
    if !(has_a_middle
        && whole.contains(source.min)
        && whole.contains(source.max)
        && scale.is_normal()
        && *scale > 0.0)
    {
        cx.outbox.misuse(format!(
            "the skin \"{path}\", which measures {}, cannot be cut from {} to {} with a border of {border} \
             at a scale of {scale}. Give a source inside it, a border under half of that, and a scale above 0.",
            whole.max, source.min, source.max
        ));
        return false;
    }
    let shown_border = (border * scale).min(rect.size().min_element() / 2.0);
    for (source, slice) in slices(source, *border).zip(slices(rect, shown_border)) {
        if slice.size().min_element() > 0.0 {
            let figure = Figure::Sprite { region: canvas.regions().len(), size: slice.size() };
            canvas.regions().push(TextureRegion {
                bitmap: bitmap.clone(),
                source,
                filter: cx.settings.filter,
            });
            canvas.add(slice.center(), Color::WHITE, figure);
        }
    }
    true
}

fn slices(rect: Rect, border: f32) -> impl Iterator<Item = Rect> {
    let edges = [rect.min, rect.min + border, rect.max - border, rect.max];
    let corner = move |column: usize, row: usize| vec2(edges[column].x, edges[row].y);
    (0..9).map(move |nth| Rect {
        min: corner(nth % 3, nth / 3),
        max: corner(nth % 3 + 1, nth / 3 + 1),
    })
}

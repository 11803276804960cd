//! How wide each widget may be before its text wraps.
//!
//! taffy's measure callback would give other layouts. Flexbox makes a row's item as wide as the
//! share that it was given, even if its text then wraps narrower, whereas here a wrapped label and
//! the panel around it shrink to the longest line. So text is wrapped first, and taffy only places
//! boxes of known sizes.

use super::scrolling::BAR_ROOM;
use crate::ui::node::{Kind, Node};

/// A widget, or a column of a grid.
#[derive(Clone, Copy, Default)]
struct Item {
    /// Its width if nothing in it wraps.
    width: f32,
    can_wrap: bool,
}

/// `own_widths` are the nodes' unwrapped widths, without their children.
pub(super) fn max_widths(
    nodes: &[Node],
    children: &[Vec<usize>],
    own_widths: Vec<f32>,
    screen: f32,
) -> Vec<f32> {
    let gaps = |node: &Node, count: usize| node.style.gap * count.saturating_sub(1) as f32;
    let bar = |node: &Node| if node.is_scroll_area() { BAR_ROOM } else { 0.0 };
    let limited = |node: &Node, width: f32| {
        node.style.width.unwrap_or(width.min(node.style.wrap.unwrap_or(width)))
    };
    let mut items = vec![Item::default(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let columns = columns(node, &children[index], &items);
        let inside =
            columns.iter().rev().map(|it| it.width).sum::<f32>() + gaps(node, columns.len());
        let can_wrap = node.label.is_some() || columns.iter().any(|it| it.can_wrap);
        let width = limited(node, own_widths[index] + inside + bar(node));
        items[index] = Item { width, can_wrap: can_wrap && node.style.width.is_none() };
    }

    let mut max_widths: Vec<f32> = nodes.iter().map(|it| screen - 2.0 * it.style.margin).collect();
    for (index, (node, children)) in nodes.iter().zip(children).enumerate() {
        max_widths[index] = limited(node, max_widths[index]);
        let columns = columns(node, children, &items);
        let room =
            max_widths[index] - 2.0 * node.padding().x - bar(node) - gaps(node, columns.len());
        for (&child, &share) in children.iter().zip(shares(room, &columns).iter().cycle()) {
            max_widths[child] = share;
        }
    }
    max_widths
}

/// What lies side by side in a container: each child of a row, and all the children of a column.
fn columns(node: &Node, children: &[usize], items: &[Item]) -> Vec<Item> {
    let count = match node.kind {
        Kind::Grid(columns) => columns,
        _ if node.is_row() => children.len(),
        _ => 1,
    };
    let mut columns = vec![Item::default(); count.min(children.len())];
    for (nth, &child) in children.iter().enumerate() {
        let (column, item) = (&mut columns[nth % count], items[child]);
        *column = Item {
            width: column.width.max(item.width),
            can_wrap: column.can_wrap || item.can_wrap,
        };
    }
    columns
}

/// Columns that cannot wrap or are short get the width that they need, and the others share the
/// rest equally.
fn shares(mut room: f32, columns: &[Item]) -> Vec<f32> {
    let mut order = Vec::from_iter(columns.iter().enumerate().rev());
    order.sort_by(|(_, a), (_, b)| a.can_wrap.cmp(&b.can_wrap).then(a.width.total_cmp(&b.width)));
    let mut shares = vec![0.0; columns.len()];
    for (position, (index, column)) in order.into_iter().enumerate() {
        shares[index] = room / (columns.len() - position) as f32;
        room -= if column.can_wrap { column.width.min(shares[index]) } else { column.width };
    }
    shares
}

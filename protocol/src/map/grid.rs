//! Where cells are in a layer, for each of Tiled's orientations.

use glam::{BVec2, IVec2, Vec2, ivec2, vec2};

use crate::Rect;

/// The geometry of a layer's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The size of the box around one cell.
    pub cell_size: Vec2,
    /// How the cells are arranged.
    pub projection: Projection,
}

/// How cells are arranged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rectangles. They are drawn from the far end along the axes that are set.
    Orthogonal(BVec2),
    /// Diamonds, whose columns go down to the right and whose rows go down to the left. The top of
    /// the first is at this x.
    Isometric(f32),
    /// Diamonds or hexagons, in lines of which every other one is shifted by half a cell.
    Staggered {
        /// 0 if those lines are columns, and 1 if they are rows.
        axis: usize,
        /// Whether the even lines are shifted, and not the odd ones.
        shifts_even: bool,
        /// The length of a hexagon's side along the axis. Diamonds have none.
        side: Option<f32>,
    },
}

impl Grid {
    /// The centre of a cell.
    #[inline]
    pub fn center(&self, cell: IVec2) -> Vec2 {
        let (size, at) = (self.cell_size, cell.as_vec2());
        match self.projection {
            Projection::Orthogonal(_) => (at + 0.5) * size,
            Projection::Isometric(top) => {
                vec2(top, 0.0) + vec2(at.x - at.y, at.x + at.y + 1.0) * size / 2.0
            }
            Projection::Staggered { axis, .. } => {
                let shift = if self.is_shifted(cell) { size[1 - axis] / 2.0 } else { 0.0 };
                at * self.pitch() + size / 2.0 + Vec2::AXES[1 - axis] * shift
            }
        }
    }

    /// The cell that covers a point.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        // The clamp leaves room for arithmetic on the result.
        let floor = |at: Vec2| at.floor().clamp(Vec2::splat(-1e8), Vec2::splat(1e8)).as_ivec2();
        match self.projection {
            Projection::Orthogonal(_) => floor(point / self.cell_size),
            Projection::Isometric(top) => {
                let at = (point - vec2(top, 0.0)) / self.cell_size;
                floor(vec2(at.y + at.x, at.y - at.x))
            }
            Projection::Staggered { .. } => {
                let (near, outline) = (floor(point / self.pitch()), self.outline());
                // How far out of the cell the point is, beyond the edge that it is furthest beyond.
                let outside = |cell: &IVec2| {
                    let (from, ends) = (point - self.center(*cell), outline.iter().cycle().skip(1));
                    outline
                        .iter()
                        .zip(ends)
                        .map(|(&a, &b)| (from - a).perp_dot(b - a))
                        .fold(f32::MIN, f32::max)
                };
                let candidates =
                    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|back| near - back);
                candidates
                    .into_iter()
                    .min_by(|a, b| outside(a).total_cmp(&outside(b)))
                    .unwrap_or(near)
            }
        }
    }

    /// The corners of a cell from its centre, clockwise on the screen.
    pub fn outline(&self) -> Vec<Vec2> {
        let Vec2 { x, y } = self.cell_size / 2.0;
        match self.projection {
            Projection::Orthogonal(_) => vec![vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)],
            Projection::Staggered { axis, side: Some(side), .. } if side > 0.0 => {
                let side = side / 2.0;
                let half = match axis {
                    0 => [vec2(-side, -y), vec2(side, -y), vec2(x, 0.0)],
                    _ => [vec2(0.0, -y), vec2(x, -side), vec2(x, side)],
                };
                [half, half.map(|it| -it)].concat()
            }
            _ => vec![vec2(0.0, -y), vec2(x, 0.0), vec2(0.0, y), vec2(-x, 0.0)],
        }
    }

    /// What the cells from `min` up to `max` cover.
    pub fn bounds(&self, min: IVec2, max: IVec2) -> Rect {
        let last = (max - 1).max(min);
        // The second line of a staggered grid may stick out further than its first.
        let corners = [min, (min + 1).min(last), (last - 1).max(min), last];
        let cells =
            corners.into_iter().flat_map(|column| corners.map(|row| ivec2(column.x, row.y)));
        let centers = Rect::enclosing(cells.map(|cell| self.center(cell)));
        Rect::around(centers.center(), centers.size() + self.cell_size)
    }

    /// Visits, in drawing order, at least the cells from `min` up to `max` whose centres are in `area`.
    #[inline]
    pub fn for_each_cell(
        &self,
        area: Rect,
        (min, max): (IVec2, IVec2),
        mut visit: impl FnMut(IVec2),
    ) {
        let corners =
            [area.min, area.max, area.min.with_x(area.max.x), area.max.with_x(area.min.x)];
        let corners = corners.map(|corner| self.cell_at(corner));
        let spare = i32::from(matches!(self.projection, Projection::Staggered { .. }));
        let first = (corners.into_iter().fold(IVec2::MAX, IVec2::min) - spare).max(min);
        let last = (corners.into_iter().fold(IVec2::MIN, IVec2::max) + spare).min(max - 1);
        if first.cmpgt(last).any() {
            return;
        }
        let rows = (first.y..=last.y).map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
        match self.projection {
            Projection::Orthogonal(reversed) => {
                rows.flatten()
                    .for_each(|cell| visit(IVec2::select(reversed, first + last - cell, cell)));
            }
            Projection::Isometric(_) => {
                for sum in first.element_sum()..=last.element_sum() {
                    (first.x.max(sum - last.y)..=last.x.min(sum - first.y))
                        .for_each(|x| visit(ivec2(x, sum - x)));
                }
            }
            Projection::Staggered { axis: 0, .. } => {
                for row in rows {
                    row.clone().filter(|&cell| !self.is_shifted(cell)).for_each(&mut visit);
                    row.filter(|&cell| self.is_shifted(cell)).for_each(&mut visit);
                }
            }
            Projection::Staggered { .. } => rows.flatten().for_each(visit),
        }
    }

    /// The cells that share a side with this one, in order round it.
    pub fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let mut steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ZERO, IVec2::ZERO];
        if let Projection::Staggered { axis, side, .. } = self.projection {
            let (along, across) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
            let far = across * i32::from(self.is_shifted(cell));
            let beside = across * i32::from(side.is_some());
            steps = [
                far + along,
                beside,
                far - along,
                far - across - along,
                -beside,
                far - across + along,
            ];
        }
        steps.into_iter().filter(|&step| step != IVec2::ZERO).map(move |step| cell + step)
    }

    /// Whether its cells are hexagons.
    pub fn is_hexagonal(&self) -> bool {
        matches!(self.projection, Projection::Staggered { side: Some(_), .. })
    }

    /// The distance from one column and one row to the next.
    fn pitch(&self) -> Vec2 {
        let mut pitch = self.cell_size;
        if let Projection::Staggered { axis, side, .. } = self.projection {
            let side = side.unwrap_or(0.0);
            pitch[axis] = (((pitch[axis] - side) / 2.0).trunc() + side).max(1.0);
        }
        pitch
    }

    fn is_shifted(&self, cell: IVec2) -> bool {
        matches!(self.projection, Projection::Staggered { axis, shifts_even, .. } if (cell[axis] % 2 == 0) == shifts_even)
    }
}

//! The cheapest path from one cell to another, by A*.

use glam::{BVec2, IVec2, Vec2, ivec2};
use greenroom_protocol::map::{Grid, Projection};
use smallvec::SmallVec;

use super::tile_map::TileMap;
use crate::looks::TileGrid;

/// What a step costs, straight and across a corner. Whole numbers add up alike on every machine.
const STRAIGHT: u64 = 1000;
const DIAGONAL: u64 = 1414;
const DEFAULT_LIMIT: usize = 2_000_000;

type Cell = (i32, i32);

/// A search for a path, from [`TileMap::path`] or [`TileGrid::path`].
///
/// ```
#[doc = in_a_hook!()]
/// let maze = TileGrid::new(cx.assets.texture("crypt/tiles.png"), 16.0, 16.0)
///     .tile('#', Tile::new(16).solid())
///     .rows([".#.", ".~.", "..."]);
/// let cost = |cell| Some(if maze.get(cell) == Some('~') { 5 } else { 1 });
/// let way = maze.path((0, 0), (2, 0)).cost(cost).find().unwrap();
/// assert_eq!(way, [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]);
/// # });
/// ```
#[must_use = "end it with `find`"]
pub struct PathSearch<'a> {
    /// None if there is no such layer.
    grid: Option<Grid>,
    ends: [Cell; 2],
    is_open: Box<dyn Fn(Cell) -> bool + 'a>,
    cost: Box<dyn Fn(Cell) -> Option<u32> + 'a>,
    has_diagonals: bool,
    limit: usize,
}

impl TileGrid {
    /// Starts a search that goes round the solid tiles.
    pub fn path(&self, from: Cell, to: Cell) -> PathSearch<'_> {
        let grid = Grid { cell_size: Vec2::ONE, projection: Projection::Orthogonal(BVec2::FALSE) };
        PathSearch::new(Some(grid), [from, to], |cell| {
            self.get(cell).is_some() && !self.is_solid(cell)
        })
    }
}

impl TileMap {
    /// Starts a search over one layer's cells that goes round the solid tiles of every layer.
    pub fn path(&self, layer: &str, from: Cell, to: Cell) -> PathSearch<'_> {
        let layer = self.view(layer).and_then(|it| Some((it.layer.offset, it.layer.cells()?)));
        PathSearch::new(layer.map(|it| it.1.grid), [from, to], move |cell| {
            layer.is_some_and(|(offset, it)| {
                it.cells.contains(cell.into())
                    && !self.is_solid_at(offset + it.grid.center(cell.into()))
            })
        })
    }
}

impl<'a> PathSearch<'a> {
    fn new(grid: Option<Grid>, ends: [Cell; 2], is_open: impl Fn(Cell) -> bool + 'a) -> Self {
        let (is_open, cost) = (Box::new(is_open), Box::new(|_| Some(1)));
        Self { grid, ends, is_open, cost, has_diagonals: false, limit: DEFAULT_LIMIT }
    }

    /// Also steps across corners, but never past a blocked cell. Hexagons have no such steps.
    pub fn diagonals(self) -> Self {
        Self { has_diagonals: true, ..self }
    }

    /// What it costs to step onto each cell: 1, the default, or more. `None` blocks the cell.
    pub fn cost(self, cost: impl Fn(Cell) -> Option<u32> + 'a) -> Self {
        Self { cost: Box::new(cost), ..self }
    }

    /// Gives up after looking at this many cells. The default is two million.
    pub fn limit(self, cells: usize) -> Self {
        Self { limit: cells, ..self }
    }

    /// The cells of the cheapest path, with both of its ends. None if there is none.
    pub fn find(self) -> Option<Vec<Cell>> {
        let (grid, [from, to], mut looked_at) = (self.grid?, self.ends.map(IVec2::from), 0);
        // The start may be blocked, as by whoever stands there, but it must be near the grid.
        self.cost_of(to).filter(|_| from.as_i64vec2().abs().max_element() < 1 << 30)?;
        let steps = |&cell: &IVec2| {
            looked_at += 1;
            if looked_at > self.limit { SmallVec::new() } else { self.steps(&grid, cell) }
        };
        let found = pathfinding::prelude::astar(
            &from,
            steps,
            |&cell| self.least_cost(&grid, cell, to),
            |&cell| cell == to,
        );
        Some(found?.0.into_iter().map(Cell::from).collect())
    }

    fn cost_of(&self, cell: IVec2) -> Option<u64> {
        (self.is_open)(cell.into()).then(|| (self.cost)(cell.into()))?.map(|it| it.max(1).into())
    }

    fn steps(&self, grid: &Grid, cell: IVec2) -> SmallVec<[(IVec2, u64); 8]> {
        let sides: SmallVec<[_; 6]> =
            grid.neighbours(cell).map(|it| (it, self.cost_of(it))).collect();
        let mut steps: SmallVec<_> =
            sides.iter().filter_map(|&(it, cost)| Some((it, cost? * STRAIGHT))).collect();
        if self.has_diagonals && !grid.is_hexagonal() {
            let pairs = sides.iter().zip(sides.iter().cycle().skip(1));
            steps.extend(pairs.filter(|(a, b)| a.1.and(b.1).is_some()).filter_map(|(a, b)| {
                let corner = grid
                    .neighbours(a.0)
                    .find(|&it| it != cell && grid.neighbours(b.0).any(|other| other == it))?;
                Some((corner, self.cost_of(corner)? * DIAGONAL))
            }));
        }
        steps
    }

    /// What the path would cost if nothing were in the way, or less.
    fn least_cost(&self, grid: &Grid, from: IVec2, to: IVec2) -> u64 {
        let along_sides = match grid.projection {
            Projection::Staggered { axis, .. } => {
                // Across the lines, this counts half cells.
                let halves = ((grid.center(to) - grid.center(from)) * 2.0 / grid.cell_size)
                    .round()
                    .as_ivec2();
                let (lines, across) = ((to - from)[axis], halves[1 - axis]);
                if grid.is_hexagonal() {
                    let (lines, across) = (lines.unsigned_abs(), across.unsigned_abs());
                    return u64::from(lines + across.saturating_sub(lines) / 2) * STRAIGHT;
                }
                ivec2(lines.saturating_add(across), lines.saturating_sub(across)) / 2
            }
            _ => to - from,
        };
        let steps = along_sides.abs().as_u64vec2();
        let corner = if self.has_diagonals { DIAGONAL } else { 2 * STRAIGHT };
        steps.max_element() * STRAIGHT + steps.min_element() * (corner - STRAIGHT)
    }
}

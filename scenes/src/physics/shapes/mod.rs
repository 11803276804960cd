//! Geometry that knows nothing of entities: convex pieces of shapes, and the seams between them.

pub(super) mod convex_decomposition;
pub(super) mod convex_piece;
pub(super) mod seams;

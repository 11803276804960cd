//! Reaches a component through the table and row where its entity was last seen. That saves two
//! hecs lookups for each behaviour that runs.

use std::any::TypeId;

use greenroom_protocol::Data;
use hecs::{Entity, Fetch, Query};

/// An entity, and a guess at its table and row. A wrong guess only costs time.
#[derive(Clone, Copy)]
pub(crate) struct RowHint {
    pub(crate) entity: Entity,
    table: u32,
    row: u32,
}

/// The table and the component type that were last accessed, and that type's column in that table.
/// It never goes stale, since hecs never moves a table or changes its columns.
#[derive(Default)]
pub(crate) struct ColumnCache(Option<(u32, TypeId, usize)>);

impl RowHint {
    #[inline]
    pub(super) fn new(entity: Entity, table: u32, row: u32) -> Self {
        Self { entity, table, row }
    }

    /// A hint that matches no row, so the component is looked up in the usual way.
    pub(crate) fn unknown(entity: Entity) -> Self {
        Self { entity, table: 0, row: u32::MAX }
    }

    /// The entity's `T`, if it has one. The entity must exist, and `cache` must never have been
    /// used with another world.
    #[inline(always)]
    #[expect(unsafe_code, reason = "hecs has no safe way to a row without a search")]
    pub(super) fn component<'w, T: Data>(
        self,
        ecs: &'w mut hecs::World,
        cache: &mut ColumnCache,
    ) -> Option<&'w mut T> {
        type Access<T> = <&'static mut T as Query>::Fetch;
        let (Self { entity, table, row }, type_id) = (self, TypeId::of::<T>());
        let rows = ecs.archetypes().nth(table as usize);
        let Some(rows) = rows.filter(|rows| rows.ids().get(row as usize) == Some(&entity.id()))
        else {
            return ecs.query_one_mut::<&mut T>(entity).ok();
        };
        let column = match cache.0 {
            Some((cached_table, cached_type, column))
                if (cached_table, cached_type) == (table, type_id) =>
            {
                column
            }
            _ => cache.0.insert((table, type_id, Access::<T>::prepare(rows)?)).2,
        };
        let access = Access::<T>::execute(rows, column);
        // SAFETY: the column is this table's `T`, the table has that row, and `ecs` stays borrowed
        // uniquely for as long as the result lives.
        Some(unsafe { <&'static mut T as Query>::get(&[], &access, row as usize) })
    }
}

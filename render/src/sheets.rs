//! Finds bitmaps and their mip levels room in textures, and takes it back once they are out of use.
//! Needs no GPU.

use std::sync::{Arc, Weak};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, ivec2};
use greenroom_protocol::draw::Bitmap;
use rustc_hash::FxHashMap;

use crate::mips::Level;

/// Of a texture that bitmaps share: the most that every GPU allows.
const SHARED_SIDE: u32 = 2048;

/// A bitmap with a longer side gets a texture of its own.
pub(crate) const MAX_SHARING_SIDE: u32 = SHARED_SIDE / 2;

/// A bitmap that this many frames in a row have not used is taken off the GPU.
pub(crate) const IDLE_FRAMES: u32 = 300;

/// One texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Page {
    id: u64,
    pub(crate) size: UVec2,
}

/// Where a bitmap or a level is. It stays there while anything else holds this in its `Arc`.
pub(crate) struct Place {
    pub(crate) page: Page,
    pub(crate) position: UVec2,
    pub(crate) size: UVec2,
    room: Option<AllocId>,
}

/// What a page does not have yet.
pub(crate) struct Upload {
    pub(crate) place: Arc<Place>,
    bitmap: Arc<Bitmap>,
    level: Option<Level>,
}

impl Upload {
    /// Premultiplied, row by row.
    pub(crate) fn texels(&self) -> Vec<u8> {
        self.level.map_or_else(|| premultiplied(&self.bitmap), |level| level.texels(&self.bitmap))
    }
}

struct Sheet {
    bitmap: Weak<Bitmap>,
    /// `None` if it cannot be drawn.
    place: Option<Arc<Place>>,
    idle: u32,
}

pub(crate) struct Sheets {
    texture_limit: u32,
    /// By the bitmap's serial.
    placed: FxHashMap<(u64, Option<Level>), Sheet>,
    shared: Vec<(Page, AtlasAllocator)>,
    pages_made: u64,
    uploads: Vec<Upload>,
}

impl Sheets {
    pub(crate) fn new(texture_limit: u32) -> Self {
        Self {
            texture_limit,
            placed: FxHashMap::default(),
            shared: Vec::new(),
            pages_made: 0,
            uploads: Vec::new(),
        }
    }

    /// Of the bitmap, or of one of its levels. `None` for a bitmap that the GPU cannot hold.
    pub(crate) fn place(
        &mut self,
        bitmap: &Arc<Bitmap>,
        level: Option<Level>,
    ) -> Option<Arc<Place>> {
        if let Some(sheet) = self.placed.get_mut(&(bitmap.serial, level)) {
            sheet.idle = 0;
            return sheet.place.clone();
        }
        let size = level.map_or(bitmap.size, |level| level.size);
        let place = self.fits(bitmap).then(|| Arc::new(self.allocate(size)));
        let upload = |place| Upload { place, bitmap: bitmap.clone(), level };
        self.uploads.extend(place.clone().map(upload));
        let sheet = Sheet { bitmap: Arc::downgrade(bitmap), place: place.clone(), idle: 0 };
        self.placed.insert((bitmap.serial, level), sheet);
        place
    }

    pub(crate) fn take_uploads(&mut self) -> Vec<Upload> {
        std::mem::take(&mut self.uploads)
    }

    /// Counts a frame, and returns the pages that have emptied.
    pub(crate) fn age(&mut self) -> Vec<Page> {
        let mut emptied = Vec::new();
        let idle_frames_of_levels = if self.has_too_many_levels() { 1 } else { IDLE_FRAMES };
        let expired = self.placed.extract_if(|(_, level), sheet| {
            let held = sheet.place.as_ref().is_some_and(|place| Arc::strong_count(place) > 1);
            sheet.idle = if held { 0 } else { sheet.idle + 1 };
            let most_idle = if level.is_some() { idle_frames_of_levels } else { IDLE_FRAMES };
            !held && (sheet.idle >= most_idle || sheet.bitmap.strong_count() == 0)
        });
        for place in expired.filter_map(|(_, sheet)| sheet.place) {
            let shared = self.shared.iter_mut().find(|(page, _)| *page == place.page);
            match shared.zip(place.room) {
                Some(((_, allocator), room)) => allocator.deallocate(room),
                None => emptied.push(place.page),
            }
        }
        let unused = self.shared.extract_if(.., |(_, allocator)| allocator.is_empty());
        emptied.extend(unused.map(|(page, _)| page));
        emptied
    }

    /// Whether the levels take more room than the bitmaps do. A sheet's levels take a third as much,
    /// but a source rectangle that moves needs a new level in every frame.
    fn has_too_many_levels(&self) -> bool {
        let texels = |of_levels: bool| -> u64 {
            let sheets = self.placed.iter().filter(|((_, level), _)| level.is_some() == of_levels);
            let places = sheets.filter_map(|(_, sheet)| sheet.place.as_ref());
            places.map(|place| u64::from(place.size.element_product())).sum()
        };
        texels(true) > texels(false)
    }

    fn fits(&self, bitmap: &Bitmap) -> bool {
        let (UVec2 { x: width, y: height }, limit) = (bitmap.size, self.texture_limit);
        let fits = [width, height].iter().all(|side| (1..=limit).contains(side))
            && bitmap.rgba.len() == width as usize * height as usize * 4;
        if !fits {
            tracing::warn!(width, height, limit, "this GPU cannot hold a texture; leaving it out");
        }
        fits
    }

    fn allocate(&mut self, size: UVec2) -> Place {
        if size.max_element() > MAX_SHARING_SIDE {
            return Place { page: self.new_page(size), position: UVec2::ZERO, size, room: None };
        }
        loop {
            for (page, allocator) in &mut self.shared {
                if let Some(room) = allocator.allocate(size2(size.x, size.y).to_i32()) {
                    let position = ivec2(room.rectangle.min.x, room.rectangle.min.y).as_uvec2();
                    return Place { page: *page, position, size, room: Some(room.id) };
                }
            }
            let page = self.new_page(UVec2::splat(SHARED_SIDE));
            self.shared.push((page, AtlasAllocator::new(size2(SHARED_SIDE, SHARED_SIDE).to_i32())));
        }
    }

    fn new_page(&mut self, size: UVec2) -> Page {
        self.pages_made += 1;
        Page { id: self.pages_made, size }
    }
}

/// Filtering straight alpha would mix in the colour of clear pixels, as a fringe.
fn premultiplied(bitmap: &Bitmap) -> Vec<u8> {
    let mut bytes = bitmap.rgba.clone();
    for [r, g, b, alpha] in bytes.as_chunks_mut().0 {
        if *alpha < u8::MAX {
            for channel in [r, g, b] {
                [*channel, _] =
                    ((u16::from(*channel) * u16::from(*alpha) + 127) / 255).to_le_bytes();
            }
        }
    }
    bytes
}

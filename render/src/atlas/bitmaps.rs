//! Packs bitmaps and their mip levels into textures, called pages, and evicts those that are no
//! longer used. This needs no GPU.

use std::sync::{Arc, Weak};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, ivec2};
use greenroom_protocol::draw::Bitmap;
use rustc_hash::FxHashMap;

use crate::atlas::mips::MipLevel;

/// The width and height of a page that bitmaps share: the most that every GPU allows.
const SHARED_SIDE: u32 = 2048;

/// A bitmap with a longer side gets a texture of its own.
pub(crate) const MAX_SHARING_SIDE: u32 = SHARED_SIDE / 2;

/// A bitmap that this many frames in a row have not used is taken off the GPU.
pub(crate) const IDLE_FRAMES: u32 = 300;

/// Identifies one texture of the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Page {
    id: u64,
    pub(crate) size: UVec2,
}

/// Where a bitmap or a mip level is in a page. The atlas does not evict it while anything else
/// holds a clone of its `Arc`.
pub(crate) struct Allocation {
    pub(crate) page: Page,
    pub(crate) position: UVec2,
    pub(crate) size: UVec2,
    /// `None` if the bitmap has the page to itself.
    id: Option<AllocId>,
}

/// A bitmap or a mip level that is still to be copied to its page.
pub(crate) struct Upload {
    pub(crate) allocation: Arc<Allocation>,
    bitmap: Arc<Bitmap>,
    level: Option<MipLevel>,
}

impl Upload {
    /// The premultiplied texels, row by row.
    pub(crate) fn texels(&self) -> Vec<u8> {
        self.level.map_or_else(|| premultiplied(&self.bitmap), |level| level.texels(&self.bitmap))
    }
}

struct Entry {
    bitmap: Weak<Bitmap>,
    /// `None` if the GPU cannot hold the bitmap.
    allocation: Option<Arc<Allocation>>,
    idle_frames: u32,
}

pub(crate) struct BitmapAtlas {
    texture_limit: u32,
    /// The key is the bitmap's serial number and the mip level, if any.
    entries: FxHashMap<(u64, Option<MipLevel>), Entry>,
    shared_pages: Vec<(Page, AtlasAllocator)>,
    last_page_id: u64,
    uploads: Vec<Upload>,
}

impl BitmapAtlas {
    pub(crate) fn new(texture_limit: u32) -> Self {
        Self {
            texture_limit,
            entries: FxHashMap::default(),
            shared_pages: Vec::new(),
            last_page_id: 0,
            uploads: Vec::new(),
        }
    }

    /// Finds or allocates room for the bitmap, or for one of its mip levels. `None` if the GPU
    /// cannot hold the bitmap.
    pub(crate) fn allocation(
        &mut self,
        bitmap: &Arc<Bitmap>,
        level: Option<MipLevel>,
    ) -> Option<Arc<Allocation>> {
        if let Some(entry) = self.entries.get_mut(&(bitmap.serial, level)) {
            entry.idle_frames = 0;
            return entry.allocation.clone();
        }
        let size = level.map_or(bitmap.size, |level| level.size);
        let allocation = self.fits(bitmap).then(|| Arc::new(self.allocate(size)));
        let upload = |allocation| Upload { allocation, bitmap: bitmap.clone(), level };
        self.uploads.extend(allocation.clone().map(upload));
        let entry = Entry {
            bitmap: Arc::downgrade(bitmap),
            allocation: allocation.clone(),
            idle_frames: 0,
        };
        self.entries.insert((bitmap.serial, level), entry);
        allocation
    }

    pub(crate) fn take_uploads(&mut self) -> Vec<Upload> {
        std::mem::take(&mut self.uploads)
    }

    /// Evicts what is no longer used, and returns the pages that this leaves empty.
    pub(crate) fn end_frame(&mut self) -> Vec<Page> {
        let mut emptied = Vec::new();
        let idle_frames_of_levels = if self.has_too_many_levels() { 1 } else { IDLE_FRAMES };
        let expired = self.entries.extract_if(|(_, level), entry| {
            let is_held = entry
                .allocation
                .as_ref()
                .is_some_and(|allocation| Arc::strong_count(allocation) > 1);
            entry.idle_frames = if is_held { 0 } else { entry.idle_frames + 1 };
            let max_idle = if level.is_some() { idle_frames_of_levels } else { IDLE_FRAMES };
            !is_held && (entry.idle_frames >= max_idle || entry.bitmap.strong_count() == 0)
        });
        for allocation in expired.filter_map(|(_, entry)| entry.allocation) {
            let shared = self.shared_pages.iter_mut().find(|(page, _)| *page == allocation.page);
            match shared.zip(allocation.id) {
                Some(((_, allocator), id)) => allocator.deallocate(id),
                None => emptied.push(allocation.page),
            }
        }
        let unused = self.shared_pages.extract_if(.., |(_, allocator)| allocator.is_empty());
        emptied.extend(unused.map(|(page, _)| page));
        emptied
    }

    /// Whether the mip levels take more room than the bitmaps do. Normally they take a third as
    /// much, but a source rectangle that moves needs a new level in every frame.
    fn has_too_many_levels(&self) -> bool {
        let texels = |of_levels: bool| -> u64 {
            let entries =
                self.entries.iter().filter(|((_, level), _)| level.is_some() == of_levels);
            let allocations = entries.filter_map(|(_, entry)| entry.allocation.as_ref());
            allocations.map(|allocation| u64::from(allocation.size.element_product())).sum()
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

    fn allocate(&mut self, size: UVec2) -> Allocation {
        if size.max_element() > MAX_SHARING_SIDE {
            return Allocation { page: self.new_page(size), position: UVec2::ZERO, size, id: None };
        }
        loop {
            for (page, allocator) in &mut self.shared_pages {
                if let Some(area) = allocator.allocate(size2(size.x, size.y).to_i32()) {
                    let position = ivec2(area.rectangle.min.x, area.rectangle.min.y).as_uvec2();
                    return Allocation { page: *page, position, size, id: Some(area.id) };
                }
            }
            let page = self.new_page(UVec2::splat(SHARED_SIDE));
            self.shared_pages
                .push((page, AtlasAllocator::new(size2(SHARED_SIDE, SHARED_SIDE).to_i32())));
        }
    }

    fn new_page(&mut self, size: UVec2) -> Page {
        self.last_page_id += 1;
        Page { id: self.last_page_id, size }
    }
}

/// Premultiplies alpha. Filtering straight alpha would mix in the colour of transparent pixels,
/// which shows as a fringe.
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

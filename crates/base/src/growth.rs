//! Lists that grow in small steps. A `Vec` doubles, which would leave a third of a large world's memory unused.

/// In bytes. Up to here a list doubles, so that a small world soon stops allocating.
const SMALL: usize = 512;

/// A large list grows by one part in this many.
const PARTS: usize = 16;

/// In bytes, and as a multiple of what is in use: from both on, a list is trimmed. Less is not worth a step's allocating.
const LARGE: usize = 65_536;
const IDLE: usize = 4;

/// Makes sure that `list` can hold `length` items.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, length: usize) {
    #[cold]
    fn grow<T>(list: &mut Vec<T>, length: usize) {
        let spare = (length / PARTS).max(length.min(SMALL.div_ceil(size_of::<T>().max(1))));
        list.reserve_exact(length + spare - list.len());
    }
    if length > list.capacity() {
        grow(list, length);
    }
}

/// Gives back the memory of a large list that has room for far more than the `length` that is needed of it now. A world's
/// most violent step would otherwise set its size for good.
#[inline]
pub fn trim<T>(list: &mut Vec<T>, length: usize) {
    if list.capacity() * size_of::<T>() > LARGE && list.capacity() > IDLE * length {
        list.shrink_to(2 * length);
    }
}

/// Appends an item.
#[inline]
pub fn append<T>(list: &mut Vec<T>, item: T) {
    make_room(list, list.len() + 1);
    list.push(item);
}

/// Appends default items until there are at least `length`.
#[inline]
pub fn lengthen<T: Default>(list: &mut Vec<T>, length: usize) {
    make_room(list, length);
    list.resize_with(length.max(list.len()), T::default);
}

/// Leaves nothing in `list` but `count` copies of `item`.
#[inline]
pub fn refill<T: Clone>(list: &mut Vec<T>, count: usize, item: T) {
    list.clear();
    list.resize(count, item);
}

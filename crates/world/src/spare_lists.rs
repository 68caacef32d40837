/// Empty lists of slots that keep their memory from use to use, so that a steady step allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct SpareLists(Vec<Vec<u32>>);

impl SpareLists {
    #[inline]
    pub(crate) fn take(&mut self) -> Vec<u32> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn put_back(&mut self, mut list: Vec<u32>) {
        list.clear();
        self.0.push(list);
    }
}

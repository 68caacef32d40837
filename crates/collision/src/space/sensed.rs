/// Two shapes or pieces have begun to overlap, or have ceased to.
#[derive(Clone, Copy, Debug)]
pub struct Sensed {
    /// Their shapes. A sensor comes first.
    pub shapes: [u32; 2],
    /// One of them is a sensor.
    pub is_sensor: bool,
    /// They overlap now.
    pub has_begun: bool,
}

impl Sensed {
    /// The shapes in the one order in which they are counted.
    pub(super) fn key(self) -> [u32; 2] {
        let [a, b] = self.shapes;
        if self.is_sensor { [a, b] } else { [a.min(b), a.max(b)] }
    }
}

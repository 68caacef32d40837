//! Turns each geometry into convex fills and outlines.

use std::f32::consts::TAU;

use jostle2d_geometry::{Form, Geometry, TileGrid};
use jostle2d_math::{Aabb, Pose, Real, Rotation, Vector, cross, min, perp};

use super::{DrawStyle, EDGES_PER_TURN, Pen};

impl Pen<'_> {
    pub(super) fn geometry(&mut self, geometry: &Geometry, pose: Pose, style: DrawStyle) {
        let along_x = |length: Real| [Vector::new(-0.5 * length, 0.0), Vector::new(0.5 * length, 0.0)];
        match geometry.form() {
            Form::Circle { radius, .. } => {
                self.renderer.circle(pose.position, *radius, style);
                // A spoke shows that it turns.
                self.renderer.line(pose.position, pose.to_world([*radius, 0.0]), style);
            }
            Form::Rectangle { width, height, .. } => {
                let half = Vector::new(*width, *height) * 0.5;
                self.convex(&Aabb::new(-half, half).corners(), 0.0, pose, style);
            }
            Form::Capsule { length, radius, .. } => self.convex(&along_x(*length), *radius, pose, style),
            Form::Convex { vertices, corner_radius, .. } => self.convex(vertices, *corner_radius, pose, style),
            Form::Polygon(polygon) => {
                polygon.parts().iter().for_each(|part| self.fill(part, pose, style));
                self.outline(polygon.vertices().iter().copied(), true, pose, style);
                polygon.holes().iter().for_each(|hole| self.outline(hole.iter().copied(), true, pose, style));
            }
            Form::Line { length, .. } => self.outline(along_x(*length), false, pose, style),
            Form::Chain { vertices, closed, .. } => self.outline(vertices.iter().copied(), *closed, pose, style),
            Form::Plane => {
                let seen = self.view_in(pose);
                let below = Aabb::new([seen.min.x, min(seen.min.y, 0.0)], [seen.max.x, 0.0]);
                self.fill(&below.corners(), pose, style);
                self.outline([Vector::new(seen.min.x, 0.0), below.max], false, pose, style);
            }
            Form::Heightfield { heights, element_width, .. } => self.heightfield(heights, *element_width, pose, style),
            Form::Grid(grid) => self.grid(grid, pose, style),
            _ => self.renderer.point(pose.position, style),
        }
    }

    fn place(&mut self, points: impl IntoIterator<Item = Vector>, pose: Pose) {
        self.corners.clear();
        self.corners.extend(points.into_iter().map(|point| pose.to_world(point)));
    }

    fn fill(&mut self, corners: &[Vector], pose: Pose, style: DrawStyle) {
        self.place(corners.iter().copied(), pose);
        self.renderer.fill(&self.corners, style);
    }

    fn outline(&mut self, points: impl IntoIterator<Item = Vector>, is_closed: bool, pose: Pose, style: DrawStyle) {
        self.place(points, pose);
        self.renderer.outline(&self.corners, is_closed, style);
    }

    fn convex(&mut self, core: &[Vector], radius: Real, pose: Pose, style: DrawStyle) {
        let normal = |edge: usize| -perp((core[(edge + 1) % core.len()] - core[edge % core.len()]).normalize());
        let arc = |corner: usize| {
            let (from, to) = (normal(corner + core.len() - 1), normal(corner));
            let turn = if radius > 0.0 { cross(from, to).abs().atan2(from.dot(&to)) } else { 0.0 };
            let edges = (turn / TAU * EDGES_PER_TURN as Real).ceil() as usize;
            (0..=edges).map(move |edge| match edge {
                _ if edges == 0 => core[corner],
                _ => core[corner] + Rotation::new(turn * edge as Real / edges as Real) * from * radius,
            })
        };
        self.place((0..core.len()).flat_map(arc), pose);
        self.renderer.fill(&self.corners, style);
        self.renderer.outline(&self.corners, true, style);
    }

    /// The box, in this frame, around the view.
    fn view_in(&self, pose: Pose) -> Aabb {
        let corners = self.view.corners().map(|corner| pose.to_local(corner));
        Aabb::new(corners[0], corners[2]).union(&Aabb::new(corners[1], corners[3]))
    }

    fn heightfield(&mut self, heights: &[Real], width: Real, pose: Pose, style: DrawStyle) {
        let seen = self.view_in(pose);
        let last = ((seen.max.x / width).ceil() as usize).min(heights.len() - 1);
        let tops = ((seen.min.x / width) as usize..=last).map(|i| Vector::new(i as Real * width, heights[i]));
        for (left, right) in tops.clone().zip(tops.clone().skip(1)) {
            let floor = min(min(seen.min.y, left.y), right.y);
            self.fill(&[Vector::new(left.x, floor), Vector::new(right.x, floor), right, left], pose, style);
        }
        self.outline(tops, false, pose, style);
    }

    fn grid(&mut self, grid: &TileGrid, pose: Pose, style: DrawStyle) {
        let (seen, size) = (self.view_in(pose), grid.cell_size());
        let span = |axis: usize, count: u32| {
            (seen.min[axis] / size[axis]) as u32..((seen.max[axis] / size[axis]).ceil() as u32).min(count)
        };
        let (columns, rows) = (span(0, grid.columns()), span(1, grid.rows()));
        let corner = |column: u32, row: u32| size.component_mul(&Vector::new(column as Real, row as Real));
        for row in rows.clone() {
            let mut start = columns.start;
            for column in columns.start..=columns.end {
                if column == columns.end || !grid.is_solid(column, row) {
                    if start < column {
                        self.fill(&Aabb::new(corner(start, row), corner(column, row + 1)).corners(), pose, style);
                    }
                    start = column + 1;
                }
            }
        }
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let corners = Aabb::new(corner(column, row), corner(column + 1, row + 1)).corners();
            for (side, (right, up)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate() {
                let is_open = !grid.is_solid(column.wrapping_add_signed(right), row.wrapping_add_signed(up));
                if is_open && grid.is_solid(column, row) {
                    self.renderer.line(pose.to_world(corners[side]), pose.to_world(corners[(side + 1) % 4]), style);
                }
            }
        }
    }
}

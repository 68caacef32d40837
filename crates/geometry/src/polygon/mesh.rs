//! The triangles of a polygon, from spade's constrained Delaunay triangulation, whose predicates are exact.

use std::collections::BTreeMap;

use jostle2d_base::{Error, Result};
use jostle2d_math::{Real, Vector};
use spade::handles::{FixedVertexHandle, VertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::outline::turn;

type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// So few vertices take milliseconds in any order.
const MOST_IN_ONE_PASS: usize = 1000;

/// How often the outline, and how often the holes, wind counter-clockwise round a place.
type Winding = [i32; 2];

/// What is added to the winding on the way from the right of an edge to its left, by the edge's two vertices.
type Steps = BTreeMap<[FixedVertexHandle; 2], Winding>;

/// One side of an edge, with its face on the left. `next` and `previous` lead round that face.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) start: Vector,
    pub(super) next: usize,
    pub(super) previous: usize,
    pub(super) opposite: usize,
    pub(super) is_solid: bool,
}

/// Every side of every triangle, solid or not. All the rings run counter-clockwise.
pub(super) fn triangulate(outline: &[Vector], holes: &[Vec<Vector>]) -> Result<Vec<Side>> {
    let rings = || std::iter::once(outline).chain(holes.iter().map(Vec::as_slice));
    let mut mesh = Mesh::new();
    let mut insert = |point: &Vector| {
        let inserted = mesh.insert(Point2::new(point.x.into(), point.y.into()));
        inserted.map_err(|_| Error::invalid_at("a coordinate", "must be zero, or at least 1e-42 in size", *point))
    };
    // In the order of a long outline, each vertex may flip the edges of all before it. Coarse passes first avoid that.
    let count: usize = rings().map(<[_]>::len).sum();
    for power in (1..count.ilog2()).rev().filter(|_| count > MOST_IN_ONE_PASS) {
        rings().flatten().step_by(1 << power).try_for_each(|point| insert(point).map(drop))?;
    }
    let rings: Vec<Vec<_>> = rings().map(|ring| ring.iter().map(&mut insert).collect()).collect::<Result<_>>()?;
    let mut steps = Steps::new();
    for (index, ring) in rings.iter().enumerate() {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            add_edge(&mut mesh, &mut steps, [from, to], index > 0)?;
        }
    }
    let windings = windings(&mesh, &steps);
    check_windings(&mesh, &windings)?;
    let sides = mesh.directed_edges().map(|edge| Side {
        start: place(edge.from()),
        next: edge.next().fix().index(),
        previous: edge.prev().fix().index(),
        opposite: edge.rev().fix().index(),
        is_solid: windings[edge.face().fix().index()] == [1, 0],
    });
    Ok(sides.collect())
}

fn add_edge(mesh: &mut Mesh, steps: &mut Steps, [from, to]: [FixedVertexHandle; 2], is_hole: bool) -> Result<()> {
    if let Some(crossed) = mesh.get_conflicting_edges_between_vertices(from, to).next() {
        let point = crossing([from, to].map(|end| place(mesh.vertex(end))), crossed.vertices().map(place));
        return Err(crossing_error(is_hole, point));
    }
    // An edge that runs through other vertices comes back in several stretches.
    for stretch in mesh.try_add_constraint(from, to) {
        let [start, end] = mesh.directed_edge(stretch).vertices().map(|vertex| vertex.fix());
        steps.entry([start, end]).or_default()[usize::from(is_hole)] += 1;
        steps.entry([end, start]).or_default()[usize::from(is_hole)] -= 1;
    }
    Ok(())
}

/// The winding of each face, spread inward from the endless face around the mesh.
fn windings(mesh: &Mesh, steps: &Steps) -> Vec<Winding> {
    let mut windings = vec![None; mesh.num_all_faces()];
    windings[mesh.outer_face().fix().index()] = Some([0; 2]);
    let mut entrances: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), [0; 2])).collect();
    while let Some((edge, before)) = entrances.pop() {
        let winding = &mut windings[edge.face().fix().index()];
        if winding.is_none() {
            let step = steps.get(&edge.vertices().map(|vertex| vertex.fix())).copied().unwrap_or_default();
            let here = *winding.insert([before[0] + step[0], before[1] + step[1]]);
            entrances.extend([(edge.next().rev(), here), (edge.prev().rev(), here)]);
        }
    }
    windings.into_iter().map(Option::unwrap_or_default).collect()
}

/// Finds misplaced holes, and the crossings that fall exactly on a vertex and so cut no edge.
fn check_windings(mesh: &Mesh, windings: &[Winding]) -> Result<()> {
    let winding = |edge: spade::handles::DirectedEdgeHandle<'_, _, _, _, _>| windings[edge.face().fix().index()];
    let faulty = mesh.directed_edges().filter(|&edge| !matches!(winding(edge), [0, 0] | [1, 0] | [1, 1]));
    // Outlines cross where most of their edges meet.
    let outlines_at = |vertex: Vertex<'_>| vertex.out_edges().filter(|edge| edge.is_constraint_edge()).count();
    let Some(edge) = faulty.max_by_key(|edge| outlines_at(edge.from())) else { return Ok(()) };
    let point = place(edge.from());
    Err(match winding(edge) {
        [0, 1..=i32::MAX] => Error::invalid_at("a hole", "must lie inside the outline", point),
        [1, 2..=i32::MAX] => Error::invalid_at("a hole", "must not overlap itself or another hole", point),
        [outline, _] => crossing_error(matches!(outline, 0 | 1), point),
    })
}

fn crossing_error(is_hole: bool, point: Vector) -> Error {
    if is_hole {
        Error::invalid_at("a hole", "must not cross itself, the outline or another hole", point)
    } else {
        Error::invalid_at("an outline", "must not cross itself", point)
    }
}

/// Where two segments cross, given that they do.
fn crossing([a, b]: [Vector; 2], [c, d]: [Vector; 2]) -> Vector {
    let (before, after) = (turn(c, d, a).abs(), turn(c, d, b).abs());
    let share = if before > 0.0 { before / (before + after) } else { 0.0 };
    a.cast::<f64>().lerp(&b.cast(), share).cast()
}

type Vertex<'a> = VertexHandle<'a, Point2<f64>, (), CdtEdge<()>>;

fn place(vertex: Vertex<'_>) -> Vector {
    Vector::new(vertex.position().x as Real, vertex.position().y as Real)
}

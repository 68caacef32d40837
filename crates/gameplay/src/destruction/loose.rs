//! Makes bodies of the parts that a carving has cut loose.

use jostle2d_base::{BodyId, Error, Result};
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real};
use jostle2d_world::{Body, BodyRef, ShapeRef, World};

use super::flood::{Flood, Lump};
use super::fragment::{Fragment, densities, simplest, weigh};
use super::joints::hand_over;
use super::split::{split, with_fragments};
use crate::support::{find_body, is_dynamic};

/// `seeds` border on the hole. Lumps within the `tolerance` hold together, and no part above the `largest` area falls.
pub(super) fn loosen(
    world: &mut World,
    id: BodyId,
    seeds: &[Lump],
    tolerance: Real,
    largest: Real,
) -> Result<Vec<BodyId>> {
    let body = find_body(world, id)?;
    let loose = Flood { world, body, tolerance, largest }.loose_parts(seeds)?;
    if loose.is_empty() {
        return Ok(Vec::new());
    }
    let pieces = loose.iter().map(|lumps| fragments_of(world, body, lumps)).collect::<Result<Vec<_>>>()?;
    if is_dynamic(body) {
        let (density, stays) =
            (densities(body), |shape: &ShapeRef<'_>| loose.iter().flatten().all(|lump| lump.shape != shape.id()));
        let rest = body
            .shapes()
            .filter(stays)
            .map(|shape| Fragment::of(shape, None, density(shape)))
            .collect::<Result<_>>()?;
        // What has no mass cannot be a body of its own.
        let (heavy, light): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| piece.iter().any(|fragment| fragment.mass.mass > 0.0));
        let mut pieces: Vec<Vec<Fragment>> = [rest].into_iter().chain(heavy).collect();
        pieces[0].extend(light.into_iter().flatten());
        return split(world, id, &pieces).map(|bodies| bodies[1..].to_vec());
    }
    drop_from_ground(world, id, loose.into_iter().zip(pieces), tolerance)
}

/// The shapes of a loose part. Cells become polygons.
fn fragments_of(world: &World, body: BodyRef<'_>, lumps: &[Lump]) -> Result<Vec<Fragment>> {
    let (mut fragments, density) = (Vec::new(), is_dynamic(body).then(|| densities(body)));
    for lumps in lumps.chunk_by(|a, b| a.shape == b.shape) {
        let shape = world.shape(lumps[0].shape).ok_or(Error::not_found("shape"))?;
        let density = density.as_ref().map_or(shape.density(), |density| density(shape));
        let Form::Grid(grid) = shape.geometry().form() else {
            fragments.push(Fragment::of(shape, None, density)?);
            continue;
        };
        // In units of cells their corners are whole numbers, and so the same for neighbours.
        let square = Geometry::rectangle(1.0, 1.0)?;
        let squares = lumps
            .iter()
            .flat_map(|lump| lump.cell)
            .map(|cell| (&square, Pose::new(cell.map(|index| index as Real + 0.5), 0.0)));
        for part in Geometry::union(squares)? {
            fragments.push(Fragment::of(shape, Some(simplest(part.scaled(grid.cell_size())?)), density)?);
        }
    }
    Ok(fragments)
}

/// Makes dynamic bodies of loose parts of the ground. One that the world refuses, as it has no density, stays.
fn drop_from_ground(
    world: &mut World,
    ground: BodyId,
    loose: impl Iterator<Item = (Vec<Lump>, Vec<Fragment>)>,
    tolerance: Real,
) -> Result<Vec<BodyId>> {
    let mut bodies = Vec::new();
    for (lumps, piece) in loose {
        let from = find_body(world, ground)?;
        let blank =
            Body::dynamic().precise_position(from.precise_position()).angle(from.angle()).user_data(from.user_data());
        let blank = blank
            .velocity(from.velocity_at(from.to_world(weigh(&piece).center)))
            .angular_velocity(from.angular_velocity());
        let Ok(body) = world.add_body(with_fragments(blank, &piece)) else { continue };
        for Lump { shape, cell } in lumps {
            match cell {
                Some([column, row]) => world.shape_mut(shape)?.set_cell(column, row, false)?,
                None => _ = world.remove_shape(shape),
            }
        }
        hand_over(world, &[ground, body], |anchor| {
            usize::from(piece.iter().any(|fragment| fragment.gap(anchor) <= tolerance))
        })?;
        bodies.push(body);
    }
    Ok(bodies)
}

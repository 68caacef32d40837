//! Constraints in the description. All of it is format version 1.

use std::sync::Arc;

use jostle2d_base::{Arena, DAMAGED, Persist, Result, persist};
use jostle2d_constraints::Gear;
use jostle2d_dynamics::{Joint, Softness};

use super::{Loader, ensure, save_section, take_section};
use crate::World;
use crate::body::GROUND;
use crate::constraint::{ConstraintRecord, Options, Tweak};

persist!(Options { collide_connected, softness, max_force, break_force, break_torque, user_data });

/// An equation's name, whether it is enabled, and its own softness.
type SavedTweak = (String, bool, Option<Softness>);

impl World {
    pub(super) fn save_constraints(&self, bytes: &mut Vec<u8>) {
        self.constraints.records.save_with(bytes, |slot, bytes| {
            let ConstraintRecord { constraint, options, tweaks, zero_angle } = &self.constraints.records[slot];
            let tweaks: Vec<SavedTweak> =
                tweaks.iter().map(|tweak| (tweak.name.to_owned(), tweak.is_enabled, tweak.softness)).collect();
            (self.constraints.joints[slot as usize].bodies(), *options, *zero_angle).save(bytes);
            (tweaks, constraint.label().to_owned()).save(bytes);
            save_section(bytes, |bytes| constraint.save_settings(bytes));
        });
    }

    pub(super) fn load_constraints(&mut self, bytes: &mut &[u8], loader: &Loader) -> Result<()> {
        let mut joints = Vec::new();
        let vacant = ConstraintRecord {
            constraint: Arc::new(Gear::new(1.0)),
            options: Options::new(false),
            tweaks: Vec::new(),
            zero_angle: 0.0,
        };
        self.constraints.records = Arena::load_with(bytes, |bytes| {
            let (record, joint) = bytes
                .map_or_else(|| Ok((vacant.clone(), Joint::default())), |bytes| self.load_constraint(bytes, loader))?;
            joints.push(joint);
            Ok(record)
        })?;
        self.constraints.joints.grow_with(joints.len(), Joint::default);
        for (slot, joint) in (0..).zip(joints) {
            if self.constraints.records.is_live(slot) {
                self.graph().install_joint(slot, joint);
            }
        }
        Ok(())
    }

    fn load_constraint(&self, bytes: &mut &[u8], loader: &Loader) -> Result<(ConstraintRecord, Joint)> {
        let (bodies, options, zero_angle) = <([u32; 2], Options, f64)>::load(bytes)?;
        let (tweaks, name) = <(Vec<SavedTweak>, String)>::load(bytes)?;
        ensure(
            bodies.iter().all(|&body| self.bodies.records.is_live(body))
                && bodies[1] != GROUND
                && zero_angle.is_finite(),
        )?;
        let ends = self.bodies.ends(bodies, self.settings.dt);
        let constraint = loader.load_constraint(&name, take_section(bytes)?, &ends)?;
        let equations = constraint.list(&ends);
        let tweak = |(name, is_enabled, softness): SavedTweak| {
            let name = equations.iter().find(|equation| equation.name == name).ok_or(DAMAGED)?.name;
            Ok(Tweak { name, is_enabled, softness })
        };
        let record = ConstraintRecord {
            options,
            tweaks: tweaks.into_iter().map(tweak).collect::<Result<_>>()?,
            zero_angle,
            constraint,
        };
        record.to_joint(bodies, &ends).map(|joint| (record, joint))
    }
}

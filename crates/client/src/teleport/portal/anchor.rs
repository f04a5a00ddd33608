use bevy::prelude::*;

/// A surface farther than this below the lowest bone is not what the character stands on.
const REACH: f32 = 1.0;

/// Insert this to let portals, and the light of gates, settle onto the ground of the space that is in view.
#[derive(Resource)]
pub struct GroundProbe(Box<dyn Fn(Vec3) -> Option<(f32, Dir3)> + Send + Sync>);

impl GroundProbe {
    /// `probe` gives the height and normal of the surface just under a point.
    pub fn new(probe: impl Fn(Vec3) -> Option<(f32, Dir3)> + Send + Sync + 'static) -> Self {
        Self(Box::new(probe))
    }

    /// The height and normal of the surface just under a point.
    pub fn under(&self, point: Vec3) -> Option<(f32, Dir3)> {
        self.0(point)
    }
}

/// A portal's pose: centred on the character, and lying on the surface under its lowest bone.
pub(super) fn find(
    character: Vec3,
    bones: impl Iterator<Item = Vec3>,
    probe: Option<&GroundProbe>,
) -> Transform {
    let lowest = bones.min_by(|a, b| a.y.total_cmp(&b.y));
    let from = lowest.unwrap_or(character);
    let surface = probe.and_then(|probe| probe.under(from));
    match surface.filter(|(height, _)| lowest.is_none() || from.y - height <= REACH) {
        Some((height, normal)) => {
            let rise = normal.xz().dot(from.xz() - character.xz()) / normal.y.max(0.5);
            Transform::from_translation(character.with_y(height + rise))
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, *normal))
        }
        None => Transform::from_translation(character.with_y(from.y)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHARACTER: Vec3 = Vec3::new(4.0, 7.0, 0.0);

    fn height(bones: &[Vec3], probe: Option<&GroundProbe>) -> f32 {
        let anchor = find(CHARACTER, bones.iter().copied(), probe).translation;
        assert_eq!(anchor.xz(), CHARACTER.xz());
        anchor.y
    }

    #[test]
    fn falls_back_from_bone_to_ground_to_character() {
        let bones = [Vec3::new(4.0, 8.0, 0.0), Vec3::new(4.1, 6.2, 0.0)];
        let floor = |height| GroundProbe::new(move |_| Some((height, Dir3::Y)));

        assert_eq!(height(&bones, Some(&floor(6.0))), 6.0);
        assert_eq!(
            height(&bones, Some(&floor(0.0))),
            6.2,
            "a river under a bridge is too far down"
        );
        assert_eq!(height(&bones, None), 6.2);
        assert_eq!(height(&[], Some(&floor(5.0))), 5.0);
        assert_eq!(height(&[], None), 7.0);
    }

    #[test]
    fn lies_in_a_slope() {
        let normal = Dir3::from_xyz(-0.5, 1.0, 0.0).unwrap();
        let slope = GroundProbe::new(move |point| Some((5.0 + 0.5 * point.x, normal)));

        let anchor = find(CHARACTER, [Vec3::new(3.6, 6.9, 0.0)].into_iter(), Some(&slope));

        assert!(anchor.translation.abs_diff_eq(CHARACTER, 1e-5));
        assert!(anchor.up().abs_diff_eq(*normal, 1e-5));
    }
}

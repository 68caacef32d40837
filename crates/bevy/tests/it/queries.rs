use bevy_ecs::system::RunSystemOnce;
use bevy_math::Rect;

use crate::support::*;

#[test]
fn a_query_knows_what_the_system_before_it_did() {
    #[derive(Resource, Default)]
    struct Distances(Vec<Option<f32>>);

    let look = |mut spatial: SpatialQuery, mut found: ResMut<Distances>| {
        let hit = spatial.search().cast_ray(Ray::new([0.0; 2], [1.0, 0.0])).unwrap();
        found.0.push(hit.map(|hit| hit.distance));
    };
    let spawn = |mut commands: Commands| _ = commands.spawn(ball(5.0, 0.0));
    let shift = |mut own: Single<&mut Transform>| own.translation.x = 7.0;
    let grow = |mut own: Single<&mut Collider>| **own = Collider::circle(2.0);
    let despawn = |own: Single<Entity, With<Collider>>, mut commands: Commands| commands.entity(*own).despawn();
    let mut app = app();
    app.init_resource::<Distances>()
        .add_systems(Update, (look, spawn, look, shift, look, grow, look, despawn, look).chain());
    app.update();
    assert_eq!(app.world().resource::<Distances>().0, [None, Some(4.5), Some(6.5), Some(5.0), None]);
}

#[test]
fn every_kind_of_query_answers_with_entities() {
    let mut app = space();
    let near = app.spawn((RigidBody::KINEMATIC, at(2.0, 0.0)));
    let shield = app.spawn((Collider::circle(0.5), ChildOf(near)));
    let far = app.spawn((Collider::new(Shape::circle(0.5).filter(Filter::new(2, !0))), at(6.0, 0.0)));
    let gate = app.spawn((Collider::new(Shape::circle(0.5).sensor(true)), at(4.0, 0.0)));
    let ask = move |mut spatial: SpatialQuery| -> Result {
        let (search, ray, probe) = (spatial.search(), Ray::new([0.0; 2], [1.0, 0.0]), Geometry::circle(0.25)?);
        let names = |hits: Vec<jostle2d_bevy::Hit>| hits.iter().map(|hit| hit.collider).collect::<Vec<_>>();
        let first = search.cast_ray(ray)?.unwrap();
        assert_eq!((first.collider, first.body, first.point, first.normal), (shield, near, Vec2::X * 1.5, -Vec2::X));
        assert_eq!(names(search.sensors(true).cast_ray_all(ray)?), [shield, gate, far]);
        let is_far = |own: jostle2d_bevy::Party| own.body != near;
        for narrowed in [search.excluding(near), search.excluding(shield), search.mask(2), search.only(&is_far)] {
            assert_eq!(names(narrowed.cast_shape_all(&probe, Pose::IDENTITY, Vec2::X * 9.0)?), [far]);
        }
        assert_near(search.cast_shape(&probe, Pose::IDENTITY, Vec2::X * 9.0)?.unwrap().distance, 1.25, 1e-3);
        assert_eq!(names(search.filter(Filter::new(1, 2)).at_point(Vec2::X * 4.0, 2.0)?), [far]);
        assert_eq!(search.nearest(Vec2::X * 9.0, 9.0)?.unwrap().body, far);
        assert_eq!(names(search.overlapping(&probe, Pose::new([2.6, 0.0], 0.0), 0.0)?), [shield]);
        assert_eq!(names(search.overlapping_box(Rect::new(3.0, -1.0, 9.0, 1.0))?), [far]);
        assert!(search.nearest(Vec2::NAN, 1.0).is_err());
        Ok(())
    };
    app.world_mut().run_system_once::<_, Result, _>(ask).unwrap().unwrap();
}

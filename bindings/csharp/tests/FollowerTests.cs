using System;
using System.Numerics;
using Tweenswarm;
using static Checks;

static class FollowerTests
{
    static Path<Vector2> Corner() => new Path<Vector2>(new PathDef<Vector2>
    {
        Shape = PathShape.Pieces,
        Points = new[] { At(0, 0), At(30, 0), At(30, 40) },
        Degrees = new[] { 1u, 1u },
        Marks = new[] { 5f, 15f },
    });

    public static void APathIsReadByDistance()
    {
        using (var path = Corner())
        {
            Near(path.Info.Length, 70);
            Near(path.Info.High, 30, 40);
            Near(path.Closest(At(50, 10), out var closest), 40);
            Near(closest, 30, 10);

            var (positions, directions, angles) = (new Vector2[2], new Vector2[2], new float[2]);
            var outputs =
                new PathSampleDef<Vector2> { Positions = positions, Directions = directions, Angles = angles };
            path.Sample(new[] { 10f, 50f }, outputs);
            Near(positions[1], 30, 20);
            Near(directions[1], 0, 1);
            Near(angles[1], Math.PI / 2);
        }
        var outline = new PathDef<Vector2> { Shape = PathShape.Svg, Svg = "M0 0 H30 V40", Closed = true };
        using (var triangle = new Path<Vector2>(outline))
        {
            True(triangle.Info.IsClosed);
            Near(triangle.Info.Length, 120);
        }
    }

    public static void AFollowerIsReadAndSteered()
    {
        using (var path = Corner())
        using (var pool = new Followers<Vector2>())
        {
            var creep = new FollowerDef<Vector2> { Path = path, Speed = 10, ReportMarks = true };
            Equal(pool.NearestEnd(), Handle.None);
            pool.Reserve(2, creep);
            var handles = new Handle[2];
            pool.Spawn(new[] { creep, creep }, handles);
            var (leader, last) = (handles[0], handles[1]);
            pool.Step(1);
            Equal(pool.Step(1)[0].Mark, 1u);

            True(pool.SetDistance(leader, 60) && pool.KnockBack(leader, 5) && pool.SetSpeed(leader, 3));
            Near(pool.Distance(leader), 55);
            Near(pool.Remaining(leader), 15);
            Near(pool.Speed(leader), 3);
            Equal((pool.NearestEnd(), pool.NearestEnd(At(20, 0), 5)), (leader, last));
            True(pool.SetPath(last, path, 10) && pool.SetOffset(last, 2));
            Near(pool.Value(last), 10, 2);
        }
    }

    public static void SlowsMultiplyTheBaseSpeed()
    {
        using (var path = Corner())
        using (var pool = new Followers<Vector2>())
        {
            var creep = pool.Spawn(new FollowerDef<Vector2> { Path = path, Speed = 10 });
            True(pool.SetBaseSpeed(creep, 20) && pool.Slow(creep, 0.25f, 3));
            pool.Step(1);
            var distances = new float[1];
            pool.Sample(new SampleDef<Vector2> { Distances = distances });
            Near(distances[0], 5);
            Near(pool.BaseSpeed(creep), 20);
            True(pool.ClearSlows(creep));
            Near(pool.Speed(creep), 20);
            True(pool.RenewSlow(creep, 7, 0.1f, 3) && pool.RenewSlow(creep, 7, 0.5f, 3));
            Near(pool.Speed(creep), 10);
        }
    }

    public static void RepeatNeedsLapsToBeSetEvenIfToOne()
    {
        using (var path = Corner())
        using (var pool = new Followers<Vector2>())
        {
            var patrol = new FollowerDef<Vector2> { Path = path, Repeat = Repeat.PingPong };
            Refused(() => pool.Spawn(patrol), Status.Incompatible, "needs more than one lap");
            patrol.Laps = 1;
            True(pool.Contains(pool.Spawn(patrol)));
        }
    }

    static void FacesY(Quaternion rotation) => Near(Vector3.Transform(Vector3.UnitX, rotation).Y, 1);

    public static void RotationsTurnXToTheDirection()
    {
        var line = new PathDef<Vector3> { Points = new[] { Vector3.Zero, Vector3.UnitY } };
        using (var path = new Path<Vector3>(line))
        using (var pool = new Followers<Vector3>())
        {
            var rotations = new Quaternion[2];
            path.Sample(new[] { 0.5f }, new PathSampleDef<Vector3> { Rotations = rotations });
            var def = new FollowerDef<Vector3> { Path = path };
            Equal(def.Rotation, Quaternion.Identity);
            FacesY(pool.Rotation(pool.Spawn(def)).Value);
            pool.Sample(new SampleDef<Vector3> { Rotations = rotations.AsSpan(1) });
            Array.ForEach(rotations, FacesY);

            def.Rotation = Quaternion.CreateFromAxisAngle(Vector3.UnitX, (float)Math.PI / 2);
            Near(pool.Direction(pool.Spawn(def)).Value.Z, 1);
        }
    }
}

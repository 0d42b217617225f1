using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Threading;
using Tweenswarm;
using static Checks;

// What the layer adds to the C library: no use of it may touch memory that it should not.
static class SafetyTests
{
    [StructLayout(LayoutKind.Sequential)]
    struct Cell { public int X, Y; }

    [StructLayout(LayoutKind.Sequential)]
    struct Named { public float X; public string Name; }

    [StructLayout(LayoutKind.Sequential)]
    struct Sprite { public float Before; public Vector2 Position; public float After; }

    public static void ADisposedPoolThrowsAndCanBeDisposedAgain()
    {
        var pool = new Tweens<float>();
        pool.Dispose();
        pool.Dispose();
        Equal(Throws<ObjectDisposedException>(() => pool.Step(1)).ObjectName, "Tweens");
    }

    public static void AnEntityOutlivesItsEaseButADefinitionDoesNot()
    {
        using (var pool = new Tweens<float>())
        {
            var def = new TweenDef<float> { To = 8, Ease = Ease.Parse("quad-in") };
            var tween = pool.Spawn(def);
            def.Ease.Dispose();
            Equal(Throws<ObjectDisposedException>(() => pool.Spawn(def)).ObjectName, "Ease");
            Throws<ObjectDisposedException>(() => pool.Spawn(new[] { new TweenDef<float>(), def }));
            pool.Step(0.5);
            Equal(pool.Value(tween), 2);
            Equal(pool.Count, 1);
        }
    }

    public static void EventsOutliveTheirPool()
    {
        var pool = new Tweens<float>();
        for (ulong tag = 0; tag < 2000; tag++) pool.Spawn(new TweenDef<float> { Tag = tag });
        var events = pool.Step(1);
        pool.Dispose();
        ulong sum = 0;
        foreach (var finished in events) sum += finished.Tag;
        Equal(sum, 1999ul * 1000);
    }

    public static void ThreadsThatCollideGetAnException()
    {
        using (var pool = new Tweens<float>())
        {
            int spawned = 0, collisions = 0;
            var deadline = DateTime.UtcNow.AddMinutes(1);
            ThreadStart spawn = () =>
            {
                while (Volatile.Read(ref collisions) == 0 && DateTime.UtcNow < deadline)
                {
                    try
                    {
                        pool.Spawn(new TweenDef<float>());
                        Interlocked.Increment(ref spawned);
                    }
                    catch (InvalidOperationException)
                    {
                        Interlocked.Increment(ref collisions);
                    }
                }
            };
            var other = new Thread(spawn);
            other.Start();
            spawn();
            other.Join();
            True(collisions > 0);
            Equal(pool.Count, spawned);
        }
    }

    public static void ThreadsCanShareAnEase()
    {
        using (var ease = Ease.Parse("quad-in"))
        {
            ThreadStart read = () =>
            {
                for (int i = 0; i < 20000; i++) Equal(ease.Sample(0.5f), 0.25f);
            };
            var other = new Thread(read);
            other.Start();
            read();
            other.Join();
        }
    }

    public static void OnlyStructsOfFloatsAreValues()
    {
        Throws<NotSupportedException>(() => new Tweens<Cell>());
        Throws<NotSupportedException>(() => new Tweens<Named>());
        Throws<NotSupportedException>(() => new Tweens<double>());
        Throws<NotSupportedException>(() => new Tweens<Matrix4x4>());
        Throws<NotSupportedException>(() => Library.ConvertColors<Vector3>(new Vector3[1], 0, 0));
        Refused(() => new Followers<float>(), Status.Incompatible, "");
        // Those that were left half made must be harmless to collect.
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    class Level
    {
        public static int Ended;
        public Shots<Vector2> Bullets;

        ~Level()
        {
            Bullets.Dispose();
            Interlocked.Increment(ref Ended);
        }
    }

    public static void AnOwnersFinalizerCanDisposeOfAPool()
    {
        // On a thread that ends, so that no stack still points at them. Either may be finalized first.
        var maker = new Thread(() =>
        {
            for (int i = 0; i < 20; i++)
            {
                var madeFirst = i % 2 == 0 ? new Shots<Vector2>() : null;
                new Level().Bullets = madeFirst ?? new Shots<Vector2>();
            }
        });
        maker.Start();
        maker.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(Level.Ended > 10, true);
    }

    public static void OutputStaysInsideItsField()
    {
        using (var pool = new Tweens<Vector2>())
        {
            pool.Spawn(new TweenDef<Vector2> { From = At(3, 4) });
            var sprites = new[] { new Sprite { Before = 1, After = 2 } };
            Equal(pool.Sample(new SampleDef<Vector2> { Values = Rows<Vector2>.Field(sprites, 4) }), 1);
            Equal(sprites[0], new Sprite { Before = 1, Position = At(3, 4), After = 2 });

            Throws<ArgumentOutOfRangeException>(() => Rows<Vector2>.Field(sprites, 12));
            Throws<ArgumentOutOfRangeException>(() => Rows<Vector2>.Field(sprites, -4));
            Throws<ArgumentException>(() => Rows<float>.Field(new Named[1], 0));
            Refused(() => pool.Sample(new Vector2[0]), Status.ShortBuffer, "room for 0 rows");
            Refused(() => pool.FindWithin(At(3, 4), 1, new Handle[0]), Status.ShortBuffer, "");
            Refused(() => pool.Spawn(new TweenDef<Vector2>[2], new Handle[1]), Status.ShortBuffer, "room for 1");
            Equal(pool.Count, 1);
        }
    }

    public static void RefusalsCarryTheLibrarysMessage()
    {
        using (var pool = new Tweens<float>())
        {
            var batch = new[] { new TweenDef<float>(), new TweenDef<float> { Duration = -1 } };
            Refused(() => pool.Spawn(batch), Status.OutOfRange, "item 1: the duration is -1");
            Refused(() => pool.Spawn(new TweenDef<float> { Shape = (Shape)99 }), Status.BadEnum, "99");
            Refused(() => pool.Restore(null), Status.NullPointer, "snapshot");
            Equal(pool.Count, 0);
        }
        Refused(() => Ease.Parse("café"), Status.BadText, "café");
        Refused(() => Ease.Parse("linear\0and more"), Status.BadText, "null character");
        Refused(() => Ease.Parse(null), Status.NullPointer, "text");
    }

    public static void AFunctionsExceptionReachesTheCaller()
    {
        Throws<FormatException>(() => Ease.FromFunction(t => t > 0.5 ? throw new FormatException() : t, 1e-3));
        Throws<ArgumentNullException>(() => Ease.FromFunction(null, 1e-3));
    }

    public static void AFrameLeavesNoGarbage()
    {
        using (var pool = new Tweens<Vector2>())
        using (var ease = Ease.Parse("quad-in"))
        {
            var values = new Vector2[2];
            var targets = new[] { new TargetDef<Vector2> { Radius = 1 } };
            Action frame = () =>
            {
                pool.SetRate(pool.Spawn(new TweenDef<Vector2> { To = At(1, 1), Ease = ease }), 2);
                pool.Sample(values);
                Equal(pool.Step(1).Length, 1);
                pool.Spawn(new TweenDef<Vector2>());
                Equal(pool.StepAgainst(1, targets).Length, 1);
            };
            frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 100; i++) frame();
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }
    }
}

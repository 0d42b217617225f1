using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>A pool's state at one moment, in memory: for rollback, replays and undo.</summary>
    public sealed unsafe class Snapshot : NativeObject
    {
        internal Snapshot(NativeObject pool)
        {
            void* made;
            using (var call = Call.Begin()) Check(tws_snapshot_create(call.Read(pool), &made));
            pointer = made;
        }

        internal override void Destroy() => tws_snapshot_destroy(pointer);
    }
}

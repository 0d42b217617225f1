using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    // Anchors and emitters, in a 2D or 3D pool of any kind.
    public abstract unsafe partial class Pool<T>
    {
        /// <summary>Adds a point that patterns fire from, shots aim at and home on, and tweens end on.</summary>
        public Anchor AddAnchor(T at)
        {
            var point = Values<T>.Store(at);
            Anchor anchor;
            using (var call = Call.Begin()) Check(tws_anchor_add(call.Change(this), &point, &anchor));
            return anchor;
        }

        /// <summary>Has the anchor travel there during the next step, so call it before the step.</summary>
        public bool MoveAnchor(Anchor anchor, T to)
        {
            var point = Values<T>.Store(to);
            using (var call = Call.Begin()) return IsLive(tws_anchor_move(call.Change(this), anchor, &point));
        }

        /// <summary>Puts the anchor there at once: nothing is fired from along the way.</summary>
        public bool TeleportAnchor(Anchor anchor, T to)
        {
            var point = Values<T>.Store(to);
            using (var call = Call.Begin()) return IsLive(tws_anchor_teleport(call.Change(this), anchor, &point));
        }

        /// <summary>Where the anchor was last put or sent.</summary>
        public T? AnchorPosition(Anchor anchor)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_anchor_position(call.Read(this), anchor, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Emitters that fire from it stop, shots keep their heading, and tweens end where it was.</summary>
        public bool RemoveAnchor(Anchor anchor)
        {
            using (var call = Call.Begin()) return IsLive(tws_anchor_remove(call.Change(this), anchor));
        }

        /// <summary>Begins firing a pattern. Each step fires the bursts that fall within it.</summary>
        public Emitter Emit(PatternDef<T> def)
        {
            Emitter emitter;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                Check(tws_pool_emit(call.Change(this), &raw, &emitter));
            }
            return emitter;
        }

        /// <summary>Whether the emitter has bursts left to fire, paused or not.</summary>
        public bool HasEmitter(Emitter emitter)
        {
            uint has;
            using (var call = Call.Begin()) Check(tws_pool_has_emitter(call.Read(this), emitter, &has));
            return has != 0;
        }

        /// <summary>
        /// Has the muzzle travel to a point during the next step, or fire from an anchor from now on.
        /// </summary>
        public bool MoveEmitter(Emitter emitter, Place<T> to)
        {
            var place = to.ToNative();
            using (var call = Call.Begin()) return IsLive(tws_emitter_move(call.Change(this), emitter, &place));
        }

        /// <summary>Holds its fire, and the time to its next burst.</summary>
        public bool PauseEmitter(Emitter emitter)
        {
            using (var call = Call.Begin()) return IsLive(tws_emitter_pause(call.Change(this), emitter));
        }

        public bool ResumeEmitter(Emitter emitter)
        {
            using (var call = Call.Begin()) return IsLive(tws_emitter_resume(call.Change(this), emitter));
        }

        /// <summary>Ends the emitter. What it has fired flies on.</summary>
        public bool StopEmitter(Emitter emitter)
        {
            using (var call = Call.Begin()) return IsLive(tws_emitter_stop(call.Change(this), emitter));
        }
    }

    /// <summary>Describes many entities that are fired from one muzzle. A new one is one burst of one.</summary>
    public partial struct PatternDef<T> { }

    /// <summary>
    /// Somewhere to fire from or to aim at. A point or an anchor converts to it. The default is nowhere.
    /// </summary>
    public struct Place<T> where T : struct
    {
        Place(Anchor anchor, T? point)
        {
            Anchor = anchor;
            Point = point;
        }

        internal Place(TwsPlace raw)
            : this(raw.anchor, raw.point.scalar == Unset ? (T?)null : Values<T>.Load(raw.point)) { }

        public Anchor Anchor { get; }

        public T? Point { get; }

        public static implicit operator Place<T>(Anchor anchor) => new Place<T>(anchor, null);

        public static implicit operator Place<T>(T point) => new Place<T>(Anchor.None, point);

        internal TwsPlace ToNative()
        {
            var point = Point.HasValue ? Values<T>.Store(Point.Value) : new TwsValue { scalar = Unset };
            return new TwsPlace { anchor = Anchor, point = point };
        }
    }
}

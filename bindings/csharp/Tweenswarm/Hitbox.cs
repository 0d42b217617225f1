using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>
    /// An entity's size, its layers, and what a hit does to it. It is in every layer and ends at its first hit, unless
    /// you set otherwise. In a definition, one with nothing set stands for the pool's.
    /// </summary>
    public struct Hitbox
    {
        internal TwsHitbox raw;

        public Hitbox(float radius) : this() => Radius = radius;

        /// <summary>Of a circle or a sphere. 0 is a point.</summary>
        public float Radius
        {
            get => raw.radius;
            set
            {
                raw.radius = value;
                // To the library all zeros are no hitbox, so a point must name its layers.
                Layers = Layers;
            }
        }

        /// <summary>Bits. It touches only targets whose Mask has one of them, so with 0 it touches none.</summary>
        public uint Layers
        {
            get => raw.layers == 0 && !Has(TWS_HITBOX_NO_LAYERS) ? AllLayers : raw.layers;
            set
            {
                raw.layers = value;
                Set(TWS_HITBOX_NO_LAYERS, value == 0);
            }
        }

        /// <summary>It passes through this many targets, hitting each once, and ends on the next.</summary>
        public uint Pierce { get => raw.pierce; set => raw.pierce = value; }

        /// <summary>It flies on, and reports a target in every step in which they touch.</summary>
        public bool OnlyReport { get => Has(TWS_HITBOX_ONLY_REPORT); set => Set(TWS_HITBOX_ONLY_REPORT, value); }

        bool Has(uint flag) => (raw.flags & flag) != 0;

        void Set(uint flag, bool on) => raw.flags = on ? raw.flags | flag : raw.flags & ~flag;
    }
}

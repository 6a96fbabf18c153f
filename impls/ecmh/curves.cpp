#include "ecmh/curves.hpp"

namespace msb::ecmh {

std::span<const Curve> curves() {
    static constexpr Curve all[] = {
        {"gls254", f254, "0", "59c8202cb9e6e0ae2e6d944fa54de7e5", "1"},
        {"sect163k1", f163, "1", "1"},
        {"sect163r1", f163, "7b6882caaefa84f9554ff8428bd88e246d2782ae2",
         "713612dcddcb40aab946bda29ca91f73af958afd9"},
        {"sect163r2", f163, "1", "20a601907b8c953ca1481eb10512f78744a3205fd"},
        {"sect193r1", f193, "17858feb7a98975169e171f77b4087de098ac8a911df7b01",
         "fdfb49bfe6c3a89facadaa7a1e5bbc7cc1c2e5d831478814"},
        {"sect193r2", f193, "163f35a5137c2ce3ea6ed8667190b0bc43ecd69977702709b",
         "c9bb9e8927d4d64c377e2ab2856a5b16e3efb7f61d4316ae"},
        {"sect233k1", f233, "0", "1"},
        {"sect233r1", f233, "1", "66647ede6c332c7f8c0923bb58213b333b20e9ce4281fe115f7d8f90ad"},
        {"sect239k1", f239, "0", "1"},
        {"sect283k1", f283, "0", "1"},
        {"sect283r1", f283, "1",
         "27b680ac8b8596da5a4af8a19a0303fca97fd7645309fa2a581485af6263e313b79a2f5"},
        {"sect409k1", f409, "0", "1"},
        {"sect409r1", f409, "1",
         "21a5c2c8ee9feb5c4b9a753b7b476b7fd6422ef1f3dd674761fa99d6ac27c8a9a197b272"
         "822f6cd57a55aa4f50ae317b13545f"},
        {"sect571k1", f571, "0", "1"},
        {"sect571r1", f571, "1",
         "2f40e7e2221f295de297117b7f3d62f5c6a97ffcb8ceff1cd6ba8ce4a9a18ad84ffabbd8"
         "efa59332be7ad6756a66e294afd185a78ff12aa520e4de739baca0c7ffeff7f2955727a"},
    };
    return all;
}

} // namespace msb::ecmh

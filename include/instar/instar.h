/* Instar, a component runtime for game engines. Include this header: the others are its parts.
 *
 * These hold everywhere, unless a comment says otherwise:
 *
 * - A call that fails returns false, NULL, zero or none, and changes nothing. instar_last_error
 *   says why. A NULL engine and a handle that is none or dead are such failures.
 * - Zero a struct before you fill it in: zero means the default. Later releases put new members in
 *   place of `reserved` words, so those have to be zero going in, and mean nothing coming out.
 * - What you pass is copied, or used only during the call. Only `user` pointers are kept.
 * - A `const` pointer that you get is the engine's. What `create`, `open` or `start` gives goes
 *   back to `destroy`, `close` or `stop`, which take NULL. Other memory goes to instar_free.
 * - What is added can be removed, and what is registered lasts as long as the engine.
 * - Text is UTF-8, and ends in a zero unless it comes with a length. Times are in seconds.
 * - A callback that gets the engine gets `user` last. Any other function of yours gets it first.
 */
#ifndef INSTAR_INSTAR_H
#define INSTAR_INSTAR_H

#include <instar/asset.h>
#include <instar/base.h>
#include <instar/builtin.h>
#include <instar/check.h>
#include <instar/component.h>
#include <instar/definitions.h>
#include <instar/drawing.h>
#include <instar/edit.h>
#include <instar/editor.h>
#include <instar/engine.h>
#include <instar/event.h>
#include <instar/function.h>
#include <instar/history.h>
#include <instar/input.h>
#include <instar/inspector.h>
#include <instar/join_key.h>
#include <instar/mcp.h>
#include <instar/net.h>
#include <instar/object.h>
#include <instar/observer.h>
#include <instar/particles.h>
#include <instar/players.h>
#include <instar/prefab.h>
#include <instar/project.h>
#include <instar/query.h>
#include <instar/recording.h>
#include <instar/relationship.h>
#include <instar/save.h>
#include <instar/scene_file.h>
#include <instar/scene_request.h>
#include <instar/schema.h>
#include <instar/script.h>
#include <instar/sequence.h>
#include <instar/sim.h>
#include <instar/space.h>
#include <instar/synctest.h>
#include <instar/table.h>
#include <instar/timer.h>
#include <instar/tools.h>
#include <instar/transport.h>
#include <instar/udp.h>
#include <instar/value.h>

#endif

/* Instar, a component runtime for game engines. This header includes all the others. */
#ifndef INSTAR_INSTAR_H
#define INSTAR_INSTAR_H

#include <instar/asset.h>
#include <instar/base.h>
#include <instar/builtin.h>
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

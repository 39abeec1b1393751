#include "report/code/listing.hpp"

#include <fmt/format.h>

#include "report/code/function_writer.hpp"
#include "report/message.hpp"
#include "workload/scenario/sharing.hpp"

namespace gmpsim {
namespace {

// A program needs a connection if it uses the one that it is given, or hands that to an heir which does.
void findSignatures(const Scenario& scenario, std::vector<Declarations::Signature>& signatures) {
  signatures.resize(scenario.programs.size());
  const std::vector<Sharing> sharing = findSharing(scenario, step::kUsesConnection);
  for (std::uint32_t program = 0; program < signatures.size(); ++program) {
    signatures[program].takesConnection = sharing[program].given;
    for (Pc pc = scenario.programs[program].entry; pc < scenario.programs[program].exit; ++pc) {
      const Instruction& instruction = scenario.code[pc];
      signatures[program].takesConnection |= instruction.has(step::kUsesConnection) && !instruction.dialled;
      if (const auto* serve = instruction.as<step::Serve>()) signatures[serve->program.index].served = true;
      const std::optional<std::uint32_t> heir = instruction.heir();
      if (!heir) continue;
      signatures[*heir].started = true;
      signatures[*heir].takesContext |= instruction.timed;
      signatures[*heir].isJob |= instruction.is<step::Submit>();
    }
  }
  for (Declarations::Signature& each : signatures) each.takesConnection |= each.closesConnection();
  signatures[scenario.main] = {.started = true};  // Go allows it no parameter and no result
}

std::vector<bool> findJobChannels(const Scenario& scenario) {
  std::vector<bool> carriesJobs(scenario.channels.size());
  for (const Instruction& instruction : scenario.code) {
    if (const auto* submit = instruction.as<step::Submit>()) carriesJobs[submit->channel.index] = true;
    if (const auto* work = instruction.as<step::Work>()) carriesJobs[work->channel.index] = true;
  }
  return carriesJobs;
}

void declareVariables(const Scenario& scenario, Declarations& shared, Listing& listing) {
  const auto declare = [&](NameId name, std::string_view kind, const std::string& rest) {
    std::string identifier = shared.identifiers.take(scenario.names[name], kind);
    listing.lines.push_back({.text = fmt::format("var {} {}", identifier, rest)});
    return identifier;
  };
  const std::vector<bool> carriesJobs = findJobChannels(scenario);
  for (const ChannelSpec& channel : scenario.channels) {
    const std::string_view type = carriesJobs[shared.channels.size()] ? "Job" : "int";
    const std::string capacity = channel.capacity == 0 ? "" : fmt::format(", {}", channel.capacity);
    shared.channels.push_back(declare(channel.name, "ch", fmt::format("= make(chan {}{})", type, capacity)));
  }
  for (const MutexSpec& mutex : scenario.mutexes)
    shared.mutexes.push_back(declare(mutex.name, "mu", mutex.hasReaders ? "sync.RWMutex" : "sync.Mutex"));
  for (const PoolSpec& pool : scenario.pools) {
    const std::string made =
        pool.backend ? fmt::format("= newConnPool({}, {})", pool.size, addressOf(scenario, *pool.backend))
                     : fmt::format("= newPool({})", pool.size);
    shared.pools.push_back(declare(pool.name, "pool", made));
  }
}

// From main outwards, as a reader meets them. Those that nothing starts come last.
std::vector<std::uint32_t> readingOrder(const Scenario& scenario) {
  std::vector<std::uint32_t> order;
  std::vector<bool> listed(scenario.programs.size());
  const auto add = [&](std::uint32_t program) {
    if (!listed[program]) order.push_back(program);
    listed[program] = true;
  };
  add(scenario.main);
  for (std::size_t next = 0; next < order.size(); ++next) {
    const Program& program = scenario.programs[order[next]];
    for (Pc pc = program.entry; pc < program.exit; ++pc) {
      if (const auto* serve = scenario.code[pc].as<step::Serve>()) add(serve->program.index);
      if (const auto heir = scenario.code[pc].heir()) add(*heir);
    }
  }
  for (std::uint32_t program = 0; program < listed.size(); ++program) add(program);
  return order;
}

std::string tablesAsGo(const AmountTables& tables) {
  if (tables.empty()) return "";
  std::string text = "\nfunc init() {\n";
  for (const AmountTable& table : tables) {
    for (const AmountTable::Column& column : table.columns) {
      text += fmt::format("\taddColumn({}, {}, [][]int{{", goString(table.name), goString(column.name));
      for (std::size_t row = 0; row + 1 < column.starts.size(); ++row) {
        const auto first = column.values.begin();
        text += fmt::format("{}{{{}}}", row == 0 ? "" : ", ",
                            fmt::join(first + column.starts[row], first + column.starts[row + 1], ", "));
      }
      text += "})\n";
    }
  }
  return text + "}\n";
}

}  // namespace

Listing listingOf(const Scenario& scenario) {
  Listing listing;
  Declarations shared;
  findSignatures(scenario, shared.signatures);
  for (const Program& program : scenario.programs) {
    const bool isMain = listing.functions.size() == scenario.main;
    listing.functions.push_back(
        {isMain ? "main" : shared.identifiers.take(scenario.names[program.name], "run")});
  }
  declareVariables(scenario, shared, listing);
  listing.steps.assign(scenario.code.size(), {kNoLine, kNoLine, kNoLine});
  for (const std::uint32_t program : readingOrder(scenario)) {
    if (!listing.lines.empty()) listing.lines.emplace_back();
    FunctionWriter(scenario, shared, listing, program).writeFunction();
  }
  listing.data += tablesAsGo(scenario.tables);
  return listing;
}

std::string goSource(const Listing& listing) {
  std::string source(goImports());
  for (const CodeLine& line : listing.lines) {
    const auto add = [&](const std::string& text) { source += std::string(line.indent, '\t') + text + '\n'; };
    if (line.unfolded.empty()) add(line.text);
    for (const std::string& text : line.unfolded) add(text);
  }
  return source + listing.data + std::string(goHelpers());
}

std::string noCodeText() { return say("code.none", "This trace carries no scenario, so it has no program"); }

}  // namespace gmpsim

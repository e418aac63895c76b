"""The page of commands and jobs: each command with its flags, and each job with its schedule."""

import pytest

from tests.survey.reference.rows import rows_of

COMMANDS = {
    "argparse": (
        {
            "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:main"\n',
            "shop/cli.py": """
import argparse

def sell(args): ...

def main():
    parser = argparse.ArgumentParser(description="Runs the shop.")
    parser.add_argument("-v", "--verbose", help="Say more")
    commands = parser.add_subparsers()
    one = commands.add_parser("sell", help="Sells an item")
    one.add_argument("item")
    one.set_defaults(func=sell)
    one = commands.add_parser("count")
    group = one.add_mutually_exclusive_group()
    group.add_argument("--limit", default=10)
""",
            "shop/browser.py": 'from selenium import webdriver\noptions.add_argument("--headless")\n',
        },
        [
            "shop | Runs the shop. | shop/cli.py:7",
            "shop count |  | shop/cli.py:13",
            "shop sell | Sells an item | shop/cli.py:10",
            "Flags of shop",
            "-v, --verbose | Say more | shop/cli.py:8",
            "Flags of shop count",
            "--limit | 10 | shop/cli.py:15",
            "Flags of shop sell",
            "<item> | shop/cli.py:11",
        ],
    ),
    "click": (
        {
            "shop/cli.py": '''
import click
from shop.stock import count

@click.group(name="shop")
def cli():
    """Runs the shop."""

@cli.command()
@click.option("--price", "-p", default=1, help="In cents")
@click.argument("item")
def sell_item(price, item): ...

cli.add_command(count, "stock")
''',
            "shop/stock.py": "import click\n\n@click.command\ndef count(): ...\n",
            "shop/bot.py": "import discord\n\n@bot.command()\ndef ping(): ...\n",
        },
        [
            "shop | Runs the shop. | shop/cli.py:6",
            "shop sell-item |  | shop/cli.py:12",
            "shop stock |  | shop/stock.py:4",
            "Flags of shop sell-item",
            "--price, -p | 1 | In cents | shop/cli.py:10",
            "<item> |  |  | shop/cli.py:11",
        ],
    ),
    "typer": (
        {
            "shop/cli.py": '''
import typer

app = typer.Typer(name="shop")
users = typer.Typer(help="Manages users")
app.add_typer(users, name="users")

@users.command()
def add(ctx: typer.Context, name: str, age: int = typer.Option(18, help="In years"), dry_run: bool = False,
        role: Annotated[str, typer.Option("--as", help="What they may do")] = "guest"):
    """Adds a user."""
''',
        },
        [
            "shop |  | shop/cli.py:4",
            "shop users | Manages users | shop/cli.py:5",
            "shop users add | Adds a user. | shop/cli.py:9",
            "Flags of shop users add",
            "<name> |  |  | shop/cli.py:9",
            "--age | 18 | In years | shop/cli.py:9",
            "--dry-run |  |  | shop/cli.py:9",
            "--as | guest | What they may do | shop/cli.py:10",
        ],
    ),
    "django": (
        {
            "shop/management/commands/restock.py": """
class Command(BaseCommand):
    help = "Orders what is low"

    def add_arguments(self, parser):
        parser.add_argument("--below", default=5)

    def handle(self, **options): ...
""",
        },
        [
            "manage.py restock | Orders what is low | shop/management/commands/restock.py:2",
            "Flags of manage.py restock",
            "--below | 5 | shop/management/commands/restock.py:6",
        ],
    ),
    "commander": (
        {
            "src/cli.js": """
const { Command, Option } = require("commander");
const program = new Command();
function sell() {}
program.name("shop").description("Runs the shop").option("-v, --verbose", "Say more");
program.command("sell <item>").description("Sells").option("--price <cents>", "To ask", 1)
  .addOption(new Option("--to <who>", "The buyer").default("anyone")).action(sell);
""",
        },
        [
            "shop | Runs the shop | src/cli.js:3",
            "shop sell | Sells | src/cli.js:6",
            "Flags of shop",
            "-v, --verbose | Say more | src/cli.js:5",
            "Flags of shop sell",
            "--price <cents> | 1 | To ask | src/cli.js:6",
            "--to <who> | anyone | The buyer | src/cli.js:7",
        ],
    ),
    "yargs": (
        {
            "src/cli.ts": """
import yargs from "yargs";
yargs(process.argv).scriptName("shop")
  .command("sell [item]", "Sells", (y) => y.option("price", { alias: "p", default: 1, describe: "To ask" }), () => {})
  .command({ command: "count", describe: "Counts", builder: { limit: { default: 9 } }, handler() {} })
  .options({ verbose: { describe: "Say more" } }).help().argv;
""",
        },
        [
            "shop |  | src/cli.ts:3",
            "shop count | Counts | src/cli.ts:5",
            "shop sell | Sells | src/cli.ts:4",
            "Flags of shop",
            "--verbose | Say more | src/cli.ts:6",
            "Flags of shop count",
            "--limit | 9 | src/cli.ts:5",
            "Flags of shop sell",
            "--price, -p | 1 | To ask | src/cli.ts:4",
        ],
    ),
    "cobra": (
        {
            "cmd/sell.go": """
package cmd

import "github.com/spf13/cobra"

func newSellCmd() *cobra.Command {
	cmd := &cobra.Command{Use: "sell [item]", Short: "Sells", RunE: sell}
	cmd.Flags().IntVarP(&price, "price", "p", 1, "To ask")
	return cmd
}

func sell() {}
""",
            "cmd/root.go": """
package cmd

import "github.com/spf13/cobra"

func init() {
	root.PersistentFlags().Bool("verbose", false, "Say more")
	root.AddCommand(newSellCmd())
	log.String("not", "a", "flag")
}

var root = &cobra.Command{Use: "shop"}
""",
        },
        [
            "shop |  | cmd/root.go:12",
            "shop sell | Sells | cmd/sell.go:7",
            "Flags of shop",
            "--verbose | Say more | cmd/root.go:7",
            "Flags of shop sell",
            "--price, -p | 1 | To ask | cmd/sell.go:8",
        ],
    ),
    "urfave and flag": (
        {
            "shop/main.go": """
package main

import "github.com/urfave/cli/v2"

func main() {
	app := &cli.App{Name: "shop", Commands: []*cli.Command{
		{Name: "sell", Usage: "Sells", Flags: []cli.Flag{
			&cli.IntFlag{Name: "price", Aliases: []string{"p"}, Value: 1}}},
	}}
	app.Usage = "Runs the shop"
}
""",
            "till/main.go": 'package main\n\nimport "flag"\n\nvar port = flag.Int("port", 80, "To listen on")\n',
        },
        [
            "the command in till/main.go |  | till/main.go:5",
            "shop | Runs the shop | shop/main.go:7",
            "shop sell | Sells | shop/main.go:8",
            "Flags of the command in till/main.go",
            "-port | 80 | To listen on | till/main.go:5",
            "Flags of shop sell",
            "--price, -p | 1 | shop/main.go:9",
        ],
    ),
    "clap": (
        {
            "src/main.rs": """
use clap::Parser;

/// Runs the shop
#[derive(Parser)]
#[command(name = "shop")]
struct Cli {
    /// Say more
    ///
    /// At length.
    #[arg(short, long)]
    verbose: bool,
    #[command(subcommand)]
    command: Commands,
}

#[derive(Subcommand)]
enum Commands {
    /// Sells
    SellItem { item: String },
    Count(count::Options),
}
""",
            "src/count.rs": """
#[derive(clap::Args)]
pub struct Options {
    #[arg(long = "max", alias = "most", default_value_t = 9)]
    limit: u8,
}
""",
            "src/till.rs": """
fn till() -> Command {
    let listing = Command::new("ls").arg("-l");
    clap::Command::new("till").subcommand(Command::new("open").arg(Arg::new("n").short('n').help("Which one")))
}
""",
        },
        [
            "shop | Runs the shop | src/main.rs:7",
            "shop count |  | src/main.rs:21",
            "shop sell-item | Sells | src/main.rs:20",
            "till |  | src/till.rs:4",
            "till open |  | src/till.rs:4",
            "Flags of shop",
            "-v, --verbose | Say more | src/main.rs:12",
            "Flags of shop count",
            "--max, --most | 9 | src/count.rs:5",
            "Flags of shop sell-item",
            "<item> | src/main.rs:20",
            "Flags of till open",
            "-n | Which one | src/till.rs:4",
        ],
    ),
    "picocli and commons cli": (
        {
            "src/main/java/Shop.java": """
import picocli.CommandLine.*;

@Command(name = "shop", subcommands = {Shop.Sell.class})
class Shop {
    @Command(name = "sell", description = "Sells")
    static class Sell {
        @Option(names = {"-p", "--price"}, description = "To ask") int price = 1;
        @Parameters String item;
        public void run() {}
    }
}
""",
            "src/main/java/Till.java": """
class Till {
    void define() { options.addOption(Option.builder("n").longOpt("number").desc("Which one").build()); }
}
""",
        },
        [
            "the command in java/Till.java |  | src/main/java/Till.java:3",
            "shop |  | src/main/java/Shop.java:4",
            "shop sell | Sells | src/main/java/Shop.java:6",
            "Flags of the command in java/Till.java",
            "-n, --number | Which one | src/main/java/Till.java:3",
            "Flags of shop sell",
            "-p, --price | 1 | To ask | src/main/java/Shop.java:8",
            "<item> |  |  | src/main/java/Shop.java:9",
        ],
    ),
    "clikt": (
        {
            "src/main/kotlin/Shop.kt": """
import com.github.ajalt.clikt.core.CliktCommand

class Shop : CliktCommand(name = "shop") {
    val maxPrice by option().int().default(9).help("To ask")
    override fun run() {}
}
""",
        },
        [
            "shop | src/main/kotlin/Shop.kt:4",
            "Flags of shop",
            "--max-price | 9 | To ask | src/main/kotlin/Shop.kt:5",
        ],
    ),
    "thor, rake and optparse": (
        {
            "lib/cli.rb": """
class Cli < Thor
  desc "sell ITEM", "Sells"
  option :max_price, aliases: "-p", default: 1
  def sell(item); end

  def helper; end
end
""",
            "lib/till.rb": 'OptionParser.new do |o|\n  o.on("-n", "--number N", Integer, "Which one")\nend\n',
            "lib/tasks/stock.rake": (
                'namespace :stock do\n  desc "Counts"\n  task :count, [:shelf] do\n'
                "  end\nend\ntask tidy: :environment\n"
            ),
        },
        [
            "the command in lib/till.rb |  | lib/till.rb:2",
            "rake stock:count | Counts | lib/tasks/stock.rake:3",
            "rake tidy |  | lib/tasks/stock.rake:6",
            "sell | Sells | lib/cli.rb:5",
            "Flags of the command in lib/till.rb",
            "-n, --number N | Which one | lib/till.rb:2",
            "Flags of rake stock:count",
            "<shelf> | lib/tasks/stock.rake:3",
            "Flags of sell",
            "--max-price, -p | 1 | lib/cli.rb:4",
        ],
    ),
    "artisan and symfony": (
        {
            "app/Sell.php": """<?php
class Sell extends Command {
    protected $signature = 'shop:sell {item : What}
        {--p|price=1 : To ask}';
    protected $description = 'Sells';
    public function handle() {}
}
""",
            "src/Count.php": r"""<?php
use Symfony\Component\Console\Command\Command;

#[AsCommand(name: 'shop:count', description: 'Counts')]
class Count extends Command {
    protected function configure() { $this->addArgument('shelf')->addOption('limit', 'l', 4, 'At most', 9); }
    protected function execute() {}
}
""",
            "routes/console.php": "<?php\nArtisan::command('shop:open {door}', function () {})->purpose('Opens');\n",
        },
        [
            "artisan shop:open | Opens | routes/console.php:2",
            "artisan shop:sell | Sells | app/Sell.php:2",
            "shop:count | Counts | src/Count.php:4",
            "Flags of artisan shop:open",
            "<door> | routes/console.php:2",
            "Flags of artisan shop:sell",
            "<item> |  | What | app/Sell.php:3",
            "-p, --price | 1 | To ask | app/Sell.php:4",
            "Flags of shop:count",
            "<shelf> |  |  | src/Count.php:6",
            "--limit, -l | 9 | At most | src/Count.php:6",
        ],
    ),
}

JOBS = {
    "celery, huey, rq and apscheduler": (
        {
            "shop/tasks.py": """
from celery import shared_task

@shared_task(bind=True)
def restock(self): ...

@huey.periodic_task(crontab(minute="0"))
def tidy(): ...

def mail(): ...
def count(): ...

app.conf.beat_schedule = {"nightly": {"task": "shop.tasks.restock", "schedule": crontab(hour=3)}}
scheduler.add_job(count, "interval", minutes=5, id="count")
queue.enqueue(mail)
queue.enqueue(unknown)
""",
        },
        [
            "restock | crontab(hour=3) shop/tasks.py:13 | shared_task | shop/tasks.py:5",
            'tidy | crontab(minute="0") | huey.periodic_task | shop/tasks.py:8',
            "count | interval, minutes=5 | scheduler.add_job | shop/tasks.py:14",
            "mail |  | queue.enqueue | shop/tasks.py:15",
        ],
    ),
    "bullmq and node-cron": (
        {
            "src/jobs.js": """
import { Worker } from "bullmq";
function send() {}
new Worker("mail", send, { connection });
queue.add("report", {}, { repeat: { pattern: "0 3 * * *" } });
cron.schedule("* * * * *", () => {});
""",
        },
        [
            "mail |  | Worker | src/jobs.js:4",
            'report | { pattern: "0 3 * * *" } | queue.add | src/jobs.js:5',
            "a function in src/jobs.js | * * * * * | cron.schedule | src/jobs.js:6",
        ],
    ),
    "nest": (
        {
            "src/stock.ts": """
import { Cron } from "@nestjs/schedule";

@Processor("mail")
export class Mail { process() {} }

export class Stock {
  @Cron(CronExpression.EVERY_HOUR, { name: "count" })
  count() {}

  @Interval("tidy", 5000)
  tidy() {}
}
""",
        },
        [
            "Mail |  | Processor | src/stock.ts:4",
            "Stock.count | CronExpression.EVERY_HOUR | Cron | src/stock.ts:9",
            "Stock.tidy | 5000 | Interval | src/stock.ts:12",
        ],
    ),
    "spring": (
        {
            "src/main/java/Stock.java": 'class Stock {\n    @Scheduled(cron = "0 0 3 * * *")\n    void count() {}\n}\n',
        },
        [
            'Stock.count | cron = "0 0 3 * * *" | Scheduled | src/main/java/Stock.java:2',
        ],
    ),
    "spring in kotlin": (
        {"src/main/kotlin/Stock.kt": "class Stock {\n    @Scheduled(fixedRate = 60)\n    fun count() {}\n}\n"},
        ["Stock.count | fixedRate = 60 | Scheduled | src/main/kotlin/Stock.kt:2"],
    ),
    "a laravel job with a base of the repo's own": (
        {"app/Jobs/Restock.php": "<?php\nclass Restock extends Job {\n    public function handle() {}\n}\n"},
        ["Restock | Job | app/Jobs/Restock.php:2"],
    ),
    "rails": (
        {
            "app/jobs/mail_job.rb": "class MailJob < ApplicationJob\n  def perform; end\nend\n",
            "app/jobs/application_job.rb": "class ApplicationJob < ActiveJob::Base\nend\n",
            "app/workers/count.rb": "module Stock\n  class Count\n    include Sidekiq::Job\n  end\nend\n",
            "config/sidekiq.yml": (
                ":scheduler:\n  :schedule:\n    count:\n      cron: '0 3 * * *'\n      class: Stock::Count\n"
            ),
            "config/schedule.rb": 'every 1.day, at: "4:30" do\n  rake "stock:tidy"\nend\n',
        },
        [
            "MailJob |  | ApplicationJob | app/jobs/mail_job.rb:1",
            "Stock::Count | 0 3 * * * config/sidekiq.yml:4 | Sidekiq.Job | app/workers/count.rb:2",
            'stock:tidy | 1.day, at: "4:30" | every | config/schedule.rb:2',
        ],
    ),
    "laravel": (
        {
            "app/Jobs/Restock.php": """<?php
class Restock implements ShouldQueue {
    public function handle() {}
}
""",
            "routes/console.php": (
                "<?php\n"
                "Schedule::job(new Restock)->dailyAt('3:00')->onOneServer();\n"
                "Schedule::command('shop:count')->hourly();\n"
            ),
        },
        [
            "Restock | dailyAt(3:00) routes/console.php:2 | ShouldQueue | app/Jobs/Restock.php:2",
            "shop:count | hourly() | Schedule.command | routes/console.php:3",
        ],
    ),
    "robfig": (
        {
            "main.go": (
                'package main\n\nimport "github.com/robfig/cron/v3"\n'
                '\nfunc count() {}\n\nfunc main() { c.AddFunc("@hourly", count) }\n'
            ),
        },
        [
            "count | @hourly | c.AddFunc | main.go:7",
        ],
    ),
    "dotnet": (
        {
            "Shop/Jobs.cs": """
class Sweeper : BackgroundService {
    protected override Task ExecuteAsync() {
        RecurringJob.AddOrUpdate("count", () => stock.Count(), Cron.Daily);
        BackgroundJob.Enqueue(() => mail.Send());
    }
}
""",
        },
        [
            "Sweeper |  | BackgroundService | Shop/Jobs.cs:2",
            "stock.Count | Cron.Daily | RecurringJob.AddOrUpdate | Shop/Jobs.cs:4",
            "mail.Send |  | BackgroundJob.Enqueue | Shop/Jobs.cs:5",
        ],
    ),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_with_its_flags(make_repo, pages_of, name):
    files, rows = COMMANDS[name]
    assert rows_of(pages_of(make_repo(files))["commands"]) == rows


@pytest.mark.parametrize("name", JOBS)
def test_each_job_is_listed_with_its_schedule(make_repo, pages_of, name):
    files, rows = JOBS[name]
    assert rows_of(pages_of(make_repo(files))["commands"]) == rows


def test_the_default_of_a_secret_flag_is_not_shown(make_repo, pages_of):
    source = 'parser.add_argument("--salt", default="plum", help="By default plum")\n'
    page = pages_of(make_repo({"shop.py": source}))["commands"]
    assert "`--salt`" in page
    assert "plum" not in page


def test_a_name_that_is_worked_out_at_run_time_is_not_guessed(make_repo, pages_of):
    source = 'parser = ArgumentParser("shop")\nparser.add_subparsers().add_parser(name)\nparser.add_parser(name)\n'
    assert rows_of(pages_of(make_repo({"shop.py": source}))["commands"]) == [
        "shop | shop.py:1",
        "- shop.py:2: a command's name is worked out at run time",
        "- shop.py:3: a command's name is worked out at run time",
    ]


def test_a_function_adds_its_flags_to_each_command_that_it_is_given(make_repo, pages_of):
    source = """def add_quiet(parser):
    parser.add_argument("--quiet")
def add_sell(subparsers):
    sell = subparsers.add_parser("sell")
    add_quiet(sell)
def main():
    commands = ArgumentParser("shop").add_subparsers()
    add_sell(commands)
"""
    rows = rows_of(pages_of(make_repo({"shop.py": source}))["commands"])
    assert rows == ["shop | shop.py:7", "shop sell | shop.py:4", "Flags of shop sell", "--quiet | shop.py:2"]


def test_commands_that_hold_each_other_are_listed_once(make_repo, pages_of):
    source = 'import typer\na = Typer(name="a")\nb = Typer(name="b")\na.add_typer(b)\nb.add_typer(a)\n'
    assert rows_of(pages_of(make_repo({"shop.py": source}))["commands"]) == ["a | shop.py:2", "a b | shop.py:3"]


def test_a_repo_without_commands_or_jobs_has_no_such_page(make_repo, pages_of):
    assert "commands" not in pages_of(make_repo({"shop.py": "def sell(): ...\n"}))

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.Collection;
import rseslib.processing.reducts.AllGlobalReductsProvider;
import rseslib.structure.table.ArrayListDoubleDataTable;
import rseslib.system.progress.EmptyProgress;

/** Prints the CPU seconds that Rseslib takes for all reducts of an ARFF file, and then the reducts. */
public class CrispPeer {
  public static void main(String[] arguments) throws Exception {
    var table = new ArrayListDoubleDataTable(new File(arguments[0]), new EmptyProgress());
    var clock = ManagementFactory.getThreadMXBean();
    Collection<BitSet> reducts = null;
    double best = Double.MAX_VALUE;
    // Short runs are repeated, so that the best is of compiled code.
    for (double spent = 0; spent < 3; ) {
      long start = clock.getCurrentThreadCpuTime();
      reducts = new AllGlobalReductsProvider(null, table).getReducts();
      double seconds = (clock.getCurrentThreadCpuTime() - start) / 1e9;
      best = Math.min(best, seconds);
      spent += seconds;
    }
    System.out.println(best);
    reducts.forEach(System.out::println);
  }
}

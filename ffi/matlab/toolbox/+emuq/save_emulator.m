function save_emulator(em, file)
    % SAVE_EMULATOR  Write an emulator in the format that every emuq language reads.
    %   emuq.save_emulator(EM, FILE) writes a file that C, Fortran, R and Rust can load. It holds no
    %   names of inputs. To keep an emulator only for MATLAB or Octave, save is enough.
    %
    %   See also emuq.load_emulator, emuq.export_emulator.
    em = emuq.internal.unpack('em', em, 'emulator');
    emuq.internal.write_file(file, em.bytes);
end
